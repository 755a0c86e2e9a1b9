#include "common/errors.h"

#include <cerrno>
#include <new>
#include <system_error>

#include "common/allocations.h"
#include "common/machine.h"

namespace edgewise::inline common {
namespace {

ErrorCode CodeOf(int error_number) {
  switch (error_number) {
    case ENOENT: return ErrorCode::kNotFound;
    case EACCES:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
    case EPERM:
    case EROFS: return ErrorCode::kInvalidArgument;
    case EAGAIN:
    case EDQUOT:
    case EFBIG:
    case EMFILE:
    case ENOMEM:
    case ENOSPC: return ErrorCode::kResourceExhausted;
    default: return ErrorCode::kUnavailable;
  }
}

}  // namespace

void FailWithErrno(int error_number, const std::string& context) {
  Fail(CodeOf(error_number), "{}: {}", context, std::generic_category().message(error_number));
}

Error CurrentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const OverLimit& error) {
    return {ErrorCode::kResourceExhausted, error.what()};
  } catch (const std::bad_alloc&) {
    return {ErrorCode::kResourceExhausted, "out of memory" + DescribeUlimits()};
  } catch (const std::system_error& error) {
    // That is all that std::thread says.
    if (error.code() != std::errc::resource_unavailable_try_again)
      return {ErrorCode::kInternal, error.what()};
    return {ErrorCode::kResourceExhausted,
            "out of memory or processes for another thread" + DescribeUlimits()};
  } catch (const std::exception& error) {
    return {ErrorCode::kInternal, error.what()};
  }
}

}  // namespace edgewise::inline common
