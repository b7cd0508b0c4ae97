# .gitlab-ci.yml
instructions:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - apt-get update && apt-get install -y make
    - third_party/tallygrind/tools/dev build
    - export PATH="$PWD/third_party/tallygrind/build/bin:$PATH"
  script:
    - make
    - tallygrind count --load ./libx.so --symbol hot --repeats 2 -o new.json
    - tallygrind check baseline.json new.json --export junit=gate.xml --export html=report.html
  artifacts:
    when: always
    paths: [new.json, report.html]
    reports:
      junit: gate.xml
