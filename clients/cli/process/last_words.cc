#include "clients/cli/process/last_words.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <new>
#include <string>
#include <system_error>

#include "common/atomic_file.h"
#include "common/machine.h"

namespace edgewise::cli {
namespace {

// A handler takes no argument, and when it runs no memory may be left to make these.
struct LastWords {
  std::string ulimits = DescribeUlimits();
  std::string of_memory = "edgewise: out of memory" + ulimits + '\n';
  std::string of_threads =
      "edgewise: out of memory or processes for another thread" + ulimits + '\n';
  std::string of_abort =
      "edgewise: a library gave up, most likely for lack of memory or threads" + ulimits + '\n';
  std::terminate_handler before = std::get_terminate();
};

const LastWords* last_words = nullptr;

[[noreturn]] void ExitWith(const std::string& words) {
  WriteAll(STDERR_FILENO, words);
  _exit(1);
}

void OnTerminate() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    ExitWith(last_words->of_memory);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) ExitWith(last_words->of_threads);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the usual handler tells of it
  }
  last_words->before();
}

}  // namespace

// gRPC goes on without a thread that it could not start, and what it gave that thread is never
// done. So the program's link sends gRPC's pthread_create through here. Other links lack the first
// name.
[[gnu::weak]] int RealStartThread(pthread_t* thread, const pthread_attr_t* attributes,
                                  void* (*body)(void*),
                                  void* argument) asm("__real_pthread_create");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker looks for it
int StartThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                void* argument) asm("__wrap_pthread_create");

int StartThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                void* argument) {
  const int error = RealStartThread(thread, attributes, body, argument);
  if (error != 0 && last_words != nullptr && !last_words->ulimits.empty())
    ExitWith(last_words->of_threads);
  return error;
}

void PrepareLastWords() {
  last_words = new LastWords;
  std::set_terminate(OnTerminate);
  if (last_words->ulimits.empty()) return;

  // Such a limit counts addresses that are never used: 64 MiB for each arena, and 8 for each stack.
  mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
  pthread_attr_t threads;
  pthread_attr_init(&threads);
  pthread_attr_setstacksize(&threads, 2 << 20);
  // Of glibc 2.18, and the wheel is built for the one before.
  if (void* const set_default = dlsym(RTLD_DEFAULT, "pthread_setattr_default_np"))
    reinterpret_cast<int (*)(const pthread_attr_t*)>(set_default)(&threads);
  pthread_attr_destroy(&threads);
  // That is what gRPC and UCX do when malloc or a thread fails them.
  for (const int fault : {SIGABRT, SIGSEGV})
    std::signal(fault, [](int) { ExitWith(last_words->of_abort); });
}

}  // namespace edgewise::cli
