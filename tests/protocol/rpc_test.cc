#include "protocol/rpc.h"

#include <gtest/gtest.h>

#include "protocol/channel.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

TEST(Call, ThatGetsNoThreadIsWorthRepeatingOnlyWhereOthersMayGiveOneUp) {
  const grpc::Status no_thread(grpc::RESOURCE_EXHAUSTED, "Server Threadpool Exhausted");
  EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "cannot serve",
                        [&] { protocol::CheckCall(no_thread, {.peer = "a shared one"}); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kResourceExhausted, "out of memory or processes", [&] {
    protocol::CheckCall(no_thread, protocol::OpenSocketChannel("/nowhere"));
  }));
}

}  // namespace
}  // namespace edgewise::test
