# Gates each merge request on instruction counts. It records those of the default branch if the
# project has a variable TALLYGRIND_PUSH_URL, with a token in it that may push.
tallygrind:
  image: debian:12
  stage: test
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $TALLYGRIND_PUSH_URL
  variables:
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: recursive
    TALLYGRIND_URL: URL_OF_TALLYGRIND
    TALLYGRIND_REVISION: main
    TALLYGRIND_SOURCE: /tmp/tallygrind
    TALLYGRIND_PROJECT: .
  cache:
    key: tallygrind-$CI_JOB_IMAGE
    paths: [.tallygrind-cache]
    when: always
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates git g++ cmake make
    - git init -q "$TALLYGRIND_SOURCE"
    - git -C "$TALLYGRIND_SOURCE" fetch --depth 1 "$TALLYGRIND_URL" "$TALLYGRIND_REVISION"
    - git -C "$TALLYGRIND_SOURCE" checkout -q FETCH_HEAD
  script:
    - bash "$TALLYGRIND_SOURCE/tools/ci/gitlab.sh"
  artifacts:
    when: always
    expose_as: Instructions
    paths: [tallygrind-report/report.html]
    reports:
      junit: tallygrind-report/junit.xml
      codequality: tallygrind-report/code-quality.json
