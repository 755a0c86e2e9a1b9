// The public API.
#include "algorithms/registry.h"
#include "coordinator/coordinator.h"
#include "coordinator/rpc/services.h"
#include "edgewise/v1/edgewise.grpc.pb.h"
#include "protocol/api_codec.h"
#include "protocol/graph_codec.h"
#include "protocol/job_codec.h"
#include "protocol/rows_codec.h"
#include "protocol/rpc.h"
#include "protocol/stream.h"
#include "protocol/table_codec.h"

namespace edgewise::coordinator {
namespace {

using Context = grpc::ServerContext;
using grpc::ServerReader;
using grpc::ServerWriter;
using grpc::Status;

// A stream that was cut off looks like one that has ended.
void CheckNotCutOff(const Context& context) {
  if (context.IsCancelled()) Fail(ErrorCode::kCancelled, "the call was cancelled");
}

template <typename Message>
void WriteAll(const auto& items, ServerWriter<Message>& writer) {
  for (const auto& item : items) {
    if (!writer.Write(protocol::Encode(item))) return;
  }
}

class ClientService final : public v1::Edgewise::Service {
 public:
  explicit ClientService(Coordinator& coordinator) : coordinator_(coordinator) {}

  Status UploadGraph(Context* context, ServerReader<v1::UploadGraphRequest>* reader,
                     v1::GraphInfo* response) override {
    return Serve([&] {
      const auto source = protocol::SourceOf<v1::UploadGraphRequest>(*reader);
      const v1::GraphHeader header = protocol::ReadHeader(source);
      const UploadOptions options{header.graph().name(), header.replace()};
      // Before a long upload, and again after it.
      coordinator_.CheckRoomFor(options, header.graph().edges());
      GraphContent content{protocol::ReadGraphBody(header, source, coordinator_.scratch_folder())};
      CheckNotCutOff(*context);
      *response = protocol::Encode(coordinator_.PutGraph(std::move(content), options));
    });
  }

  Status UploadRows(Context* context, ServerReader<v1::UploadRowsRequest>* reader,
                    v1::UploadRowsResponse* response) override {
    return Serve([&] {
      const auto source = protocol::SourceOf<v1::UploadRowsRequest>(*reader);
      const v1::RowsHeader header = protocol::ReadHeader(source);
      const UploadOptions options{header.name(), header.replace()};
      coordinator_.CheckRoomFor(options, /*edges=*/0);  // Any number of rows may be one edge.
      graph::AssembledGraph rows = protocol::ReadRows(header, source);
      CheckNotCutOff(*context);
      *response->mutable_graph() = Store(std::move(rows.graph), options);
      response->set_self_loops(rows.self_loops);
      response->set_repeated_edges(rows.repeated_edges);
    });
  }

  Status UploadPart(Context* /*context*/, ServerReader<v1::UploadPartRequest>* reader,
                    v1::UploadPartResponse* /*response*/) override {
    return Serve([&] {
      const auto source = protocol::SourceOf<v1::UploadPartRequest>(*reader);
      const v1::PartHeader header = protocol::ReadHeader(source);
      coordinator_.parts().Put(header.upload(), header.number(),
                               [&](const auto& take) { protocol::ReadPart(header, source, take); });
    });
  }

  Status ListParts(Context* /*context*/, const v1::ListPartsRequest* request,
                   v1::ListPartsResponse* response) override {
    return Serve([&] {
      for (const std::uint32_t number : coordinator_.parts().List(request->upload()))
        response->add_numbers(number);
    });
  }

  Status JoinParts(Context* context, const v1::JoinPartsRequest* request,
                   v1::GraphInfo* response) override {
    return Serve([&] {
      const UploadOptions options{request->header().name(), request->header().replace()};
      coordinator_.CheckRoomFor(options, /*edges=*/0);
      graph::AssembledGraph joined = coordinator_.parts().Join(request->upload(), request->count(),
                                                               protocol::RulesOf(request->header()),
                                                               [&] { CheckNotCutOff(*context); });
      CheckNotCutOff(*context);
      *response = Store(std::move(joined.graph), options);
    });
  }

  Status DropParts(Context* /*context*/, const v1::DropPartsRequest* request,
                   v1::DropPartsResponse* /*response*/) override {
    return Serve([&] { coordinator_.parts().Drop(request->upload()); });
  }

  Status PickColumns(Context* /*context*/, const v1::PickColumnsRequest* request,
                     v1::PickColumnsResponse* response) override {
    return Serve([&] { *response = protocol::PickColumnsOf(*request); });
  }

  Status GetGraph(Context* /*context*/, const v1::GetGraphRequest* request,
                  v1::GraphInfo* response) override {
    return Serve([&] { *response = protocol::Encode(coordinator_.RenewGraph(request->name())); });
  }

  Status ListGraphs(Context* /*context*/, const v1::ListGraphsRequest* /*request*/,
                    ServerWriter<v1::GraphInfo>* writer) override {
    return Serve([&] { WriteAll(coordinator_.ListGraphs(), *writer); });
  }

  Status DropGraph(Context* /*context*/, const v1::DropGraphRequest* request,
                   v1::DropGraphResponse* /*response*/) override {
    return Serve([&] { coordinator_.DropGraph(request->name()); });
  }

  Status KeepGraph(Context* context, const v1::KeepGraphRequest* request,
                   v1::GraphInfo* response) override {
    return Serve([&] {
      *response = protocol::Encode(coordinator_.KeepGraph(request->job_id(), request->step(),
                                                          {request->name(), request->replace()},
                                                          While(*context)));
    });
  }

  Status SubmitJob(Context* context, ServerReader<v1::JobRequest>* reader,
                   v1::JobStatus* response) override {
    return Serve([&] {
      const protocol::JobRequest request =
          protocol::ReadJob(protocol::SourceOf<v1::JobRequest>(*reader));
      CheckNotCutOff(*context);
      *response = protocol::Encode(coordinator_.Submit(request.job));
    });
  }

  Status ExplainJob(Context* /*context*/,
                    grpc::ServerReaderWriter<v1::Explanation, v1::JobRequest>* stream) override {
    return Serve([&] {
      const protocol::JobRequest request =
          protocol::ReadJob(protocol::SourceOf<v1::JobRequest>(*stream));
      v1::Explanation part;
      for (const std::string& line : coordinator_.ExplainJob(request.job, request.format)) {
        if (part.text().size() >= protocol::kMessageBytes) stream->Write(std::exchange(part, {}));
        *part.mutable_text() += line;
      }
      stream->Write(part);
    });
  }

  Status GetJob(Context* /*context*/, const v1::GetJobRequest* request,
                v1::JobStatus* response) override {
    return Serve([&] { *response = protocol::Encode(coordinator_.AwaitJob(request->id())); });
  }

  Status ListJobs(Context* /*context*/, const v1::ListJobsRequest* /*request*/,
                  ServerWriter<v1::JobStatus>* writer) override {
    return Serve([&] { WriteAll(coordinator_.ListJobs(), *writer); });
  }

  Status WatchJob(Context* /*context*/, const v1::WatchJobRequest* request,
                  ServerWriter<v1::JobStatus>* writer) override {
    return Serve([&] {
      coordinator_.WatchJob(request->id(), [&](const JobStatus& status) {
        return writer->Write(protocol::Encode(status));
      });
    });
  }

  Status ReadBatches(Context* context, const v1::ReadResultRequest* request,
                     ServerWriter<v1::RecordBatch>* writer) override {
    return Serve([&] {
      // Left to the first write, it is lost if that runs out of memory, and the call never ends.
      writer->SendInitialMetadata();
      Stream(*context, *request,
             [&](const RecordBatch& rows) { return writer->Write(protocol::Encode(rows)); });
    });
  }

  Status ReadResult(Context* context, const v1::ReadResultRequest* request,
                    ServerWriter<v1::ResultChunk>* writer) override {
    return Serve([&] {
      writer->SendInitialMetadata();
      Stream(*context, *request, [&](const RecordBatch& rows) {
        return writer->Write(protocol::Encode(PlainView(rows)));
      });
    });
  }

  Status CancelJob(Context* /*context*/, const v1::CancelJobRequest* request,
                   v1::JobStatus* response) override {
    return Serve([&] { *response = protocol::Encode(coordinator_.Cancel(request->id())); });
  }

  Status RetryJob(Context* /*context*/, const v1::RetryJobRequest* request,
                  v1::JobStatus* response) override {
    return Serve([&] { *response = protocol::Encode(coordinator_.Retry(request->id())); });
  }

  Status ForgetJob(Context* /*context*/, const v1::ForgetJobRequest* request,
                   v1::ForgetJobResponse* /*response*/) override {
    return Serve([&] { coordinator_.ForgetJob(request->id()); });
  }

  Status GetClusterStatus(Context* /*context*/, const v1::GetClusterStatusRequest* /*request*/,
                          v1::ClusterStatus* response) override {
    return Serve([&] { *response = protocol::Encode(coordinator_.AwaitCluster()); });
  }

  Status TimeTransfer(Context* /*context*/, const v1::TimeTransferRequest* request,
                      v1::TransferTime* response) override {
    return Serve([&] {
      response->set_seconds(ToSeconds(coordinator_.TimeTransfer(protocol::Decode(*request))));
    });
  }

  Status ListAlgorithms(Context* /*context*/, const v1::ListAlgorithmsRequest* /*request*/,
                        v1::ListAlgorithmsResponse* response) override {
    return Serve([&] {
      for (const algorithms::Algorithm& algorithm : algorithms::Algorithms())
        *response->add_algorithms() = protocol::Encode(algorithm.Info());
    });
  }

 private:
  Status Serve(const std::function<void()>& body) const {
    const Stewardship paged = coordinator_.OutOfCore();
    return protocol::Serve(body);
  }

  v1::GraphInfo Store(graph::LabeledGraph made, const UploadOptions& options) const {
    const auto graph = std::make_shared<const graph::LabeledGraph>(std::move(made));
    return protocol::Encode(coordinator_.PutGraph({graph::FrozenGraph::Of(graph)}, options));
  }

  static Coordinator::Watcher While(const Context& context) {
    return [&context](const JobStatus& /*status*/) { return !context.IsCancelled(); };
  }

  void Stream(const Context& context, const v1::ReadResultRequest& request,
              const std::function<bool(RecordBatch)>& sink) const {
    coordinator_.ReadResult(request.job_id(), protocol::Decode(request), While(context),
                            protocol::kPartBytes, sink);
  }

  Coordinator& coordinator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewClientService(Coordinator& coordinator) {
  return std::make_unique<ClientService>(coordinator);
}

}  // namespace edgewise::coordinator
