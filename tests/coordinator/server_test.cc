// The server as a stranger's gRPC client sees it.
#include "coordinator/rpc/server.h"

#include <gmock/gmock.h>
#include <grpcpp/generic/generic_stub.h>

#include "edgewise/internal/worker.pb.h"
#include "edgewise/v1/edgewise.grpc.pb.h"
#include "protocol/rpc.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class ServerTest : public testing::Test {
 protected:
  // Sends one message as raw bytes, and returns the first that comes back, or else the error.
  std::string Call(const std::string& method, const std::string& request) const {
    grpc::GenericStub stub(channel.grpc);
    protocol::StoppableCall own(channel, {});
    grpc::ClientContext& context = own.context;
    grpc::CompletionQueue queue;
    const auto wait = [&] {
      void* tag = nullptr;
      bool ok = false;
      return queue.Next(&tag, &ok) && ok;
    };
    const grpc::Slice slice(request);
    grpc::ByteBuffer response;
    const auto call = stub.PrepareCall(&context, method, &queue);
    call->StartCall(&queue);
    wait();
    call->WriteLast(grpc::ByteBuffer(&slice, 1), {}, &queue);
    wait();
    call->Read(&response, &queue);
    grpc::Slice whole;
    if (wait() && response.DumpToSingleSlice(&whole).ok()) return {whole.begin(), whole.end()};
    grpc::Status status;
    call->Finish(&status, &queue);
    wait();
    return status.error_message();
  }

  Scratch scratch;
  std::string token = scratch.Write("token", "secret");
  coordinator::Coordinator coordinator{{}, MakeLogger("test", "off")};
  coordinator::CoordinatorServer server{
      coordinator, {protocol::Address::Parse("127.0.0.1:0"), {.token_file = token}}};
  protocol::Channel channel =
      protocol::NewDialer(server.address()->ToString(), {.token_file = token})();
};

TEST_F(ServerTest, IsHealthy) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(Call("/grpc.health.v1.Health/Check", ""), serving);
  EXPECT_EQ(Call("/grpc.health.v1.Health/Check", "\x0a\x14"s + "edgewise.v1.Edgewise"), serving);
}

TEST_F(ServerTest, DescribesItselfByReflection) {
  const std::string method = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  EXPECT_THAT(Call(method, "\x3a\x00"s), HasSubstr("edgewise.v1.Edgewise"));  // list_services
  EXPECT_THAT(Call(method, "\x22\x14"s + "edgewise.v1.Edgewise"),
              HasSubstr("SubmitJob"));  // file_containing_symbol
}

TEST_F(ServerTest, AnswersWithTheUsualStatusCodes) {
  protocol::StoppableCall own(channel, {});
  grpc::ClientContext& context = own.context;
  v1::GetJobRequest request;
  request.set_id("nonsense");
  v1::JobStatus response;
  const grpc::Status status = v1::Edgewise::Stub(channel.grpc).GetJob(&context, request, &response);
  EXPECT_EQ(status.error_code(), grpc::NOT_FOUND);
  EXPECT_THAT(status.error_message(), HasSubstr("no job 'nonsense'"));
}

TEST_F(ServerTest, ChecksTheTokenOfEveryCall) {
  std::vector<std::string> methods = {
      "/grpc.health.v1.Health/Check",
      "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};
  for (const auto* message : {v1::Job::descriptor(), internal::Hello::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i)
      methods.push_back('/' + service.full_name() + '/' + service.method(i)->name());
  }
  ASSERT_GT(methods.size(), 15);
  for (const char* wrong : {"", "secre", "secrets"}) {
    channel.token = wrong;
    for (const std::string& method : methods)
      EXPECT_THAT(Call(method, ""), HasSubstr("the token is missing or wrong")) << method;
  }
}

TEST_F(ServerTest, DoesNotShareItsPort) {
  coordinator::Coordinator second({}, MakeLogger("test", "off"));
  EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "in use", [&] {
    const coordinator::CoordinatorServer other(second, {.address = server.address()});
  }));
}

}  // namespace
}  // namespace edgewise::test
