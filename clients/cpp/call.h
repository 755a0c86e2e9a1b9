// Making one gRPC call of the public API.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "edgewise/v1/edgewise.grpc.pb.h"
#include "protocol/api_codec.h"
#include "protocol/job_codec.h"
#include "protocol/rpc.h"
#include "protocol/table_codec.h"

namespace edgewise::client {

using Stub = v1::Edgewise::Stub;

// One call, in each of the shapes that the API has.
class Call {
 public:
  Call(const protocol::Channel& channel, const std::function<void()>& answered,
       const std::stop_token& stop)
      : channel_(channel), answered_(answered), stub_(channel.grpc), call_(channel, stop) {}

  template <typename Request, typename Response>
  Response Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
               const Request& request) {
    Response response;
    protocol::CheckCall((stub_.*method)(&call_.context, request, &response), channel_);
    return response;
  }

  // Calls `write` with a sink for the requests.
  template <typename Request, typename Response>
  Response Tell(std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                             Response*),
                const auto& write) {
    Response response;
    const auto writer = (stub_.*method)(&call_.context, &response);
    write(protocol::SinkOf<Request>(*writer));
    writer->WritesDone();
    protocol::CheckCall(writer->Finish(), channel_);
    return response;
  }

  // Calls `take` with each response, decoded.
  template <typename Request, typename Response>
  void Listen(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                            const Request&),
              const Request& request, const auto& take) {
    const auto reader = (stub_.*method)(&call_.context, request);
    for (google::protobuf::Arena arena;; arena.Reset()) {
      auto* const response = Response::default_instance().New(&arena);
      if (!reader->Read(response)) break;
      answered_();
      take(protocol::Decode(*response));
    }
    protocol::CheckCall(reader->Finish(), channel_);
  }

  std::string Explain(const Job& job, ExplainFormat format) {
    const auto stream = stub_.ExplainJob(&call_.context);
    protocol::WriteJob(job, format, protocol::SinkOf<v1::JobRequest>(*stream));
    stream->WritesDone();
    std::string text;
    for (v1::Explanation part; stream->Read(&part);) text += part.text();
    protocol::CheckCall(stream->Finish(), channel_);
    return text;
  }

 private:
  const protocol::Channel& channel_;
  const std::function<void()>& answered_;
  Stub stub_;
  protocol::StoppableCall call_;
};

}  // namespace edgewise::client
