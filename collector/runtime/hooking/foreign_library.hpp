#pragma once

#include <csignal>

namespace tallygrind::runtime {

/// A library whose objects our hooks read or write without its headers. What they assume of it is
/// checked, so that another version is refused and never miscounted.
struct ForeignLibrary {
  const char* name;
  /// Gives "" if that cannot be learnt.
  const char* (*version)();

  /// Ends the process with an error that names the library, its version and this part of it.
  [[noreturn]] void refuse(const char* part) const;
  void require(bool fits, const char* part) const {
    if (!fits) refuse(part);
  }

  /// For a check that follows pointers, which crashes if they are not where it expects them. It
  /// costs system calls, so it is for a listing.
  template <typename Check>
  void probe(const char* part, Check fits) const {
    const RefuseOnCrash guard(*this, part);
    require(fits(), part);
  }

 private:
  class RefuseOnCrash {
   public:
    RefuseOnCrash(const ForeignLibrary& library, const char* part);
    RefuseOnCrash(const RefuseOnCrash&) = delete;
    RefuseOnCrash& operator=(const RefuseOnCrash&) = delete;
    ~RefuseOnCrash() { ::sigaction(SIGSEGV, &earlier_, nullptr); }

   private:
    struct sigaction earlier_{};
  };
};

}  // namespace tallygrind::runtime
