// Building and launching graphs. A launch runs the nodes one after another, in an order that
// their dependencies allow.
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "platform/singleton.h"
#include "runtime/api.h"
#include "runtime/copies.h"
#include "runtime/timeline.h"

// The nodes in the order in which they run, each with the one that it was made from.
struct CUgraphExec_st {
  std::vector<std::pair<cudaGraphNode_t, CUgraphNode_st>> nodes;
};

namespace emulator {
namespace {

struct Graphs {
  std::map<cudaGraph_t, std::unique_ptr<CUgraph_st>> graphs;
  std::map<cudaGraphExec_t, std::unique_ptr<CUgraphExec_st>> executables;
};

template <class T>
T* create_in(std::map<T*, std::unique_ptr<T>>& all) {
  auto made = std::make_unique<T>();
  T* handle = made.get();
  all[handle] = std::move(made);
  return handle;
}

cudaError_t executable_call(cudaGraphExec_t executable, const std::function<cudaError_t()>& body) {
  return api_call([&] {
    if (the<Graphs>().executables.count(executable) != 0) return body();
    report_bad_handle("executable graph");
    return cudaErrorInvalidValue;
  });
}

cudaError_t instantiate(CUgraphExec_st& executable, cudaGraph_t graph) {
  Nodes order;
  if (!put_in_order(nodes_of(graph), order)) return cudaErrorInvalidValue;
  for (cudaGraphNode_t node : order) executable.nodes.emplace_back(node, *node);
  return cudaSuccess;
}

std::function<void()> work_of_all(const CUgraphExec_st& executable) {
  return [nodes = executable.nodes] {
    // On a GPU, branches run side by side.
    const double start = job_time();
    double end = start;
    std::map<cudaGraphNode_t, double> ends;
    for (const auto& [original, node] : nodes) {
      job_time() = start;
      for (cudaGraphNode_t before : node.after) job_time() = std::max(job_time(), ends[before]);
      if (node.work && sticky_error == cudaSuccess) node.work();
      end = std::max(end, ends[original] = job_time());
    }
    job_time() = end;
  };
}

// A node is made by capturing the ordinary call, which checks its arguments as ever.
using StreamCall = std::function<cudaError_t(cudaStream_t)>;
cudaError_t set_work(CUgraphNode_st& node, const StreamCall& call) {
  CUgraph_st captured;
  cudaStream_t stream = create_stream(false);
  stream_at(find_stream(stream)).capture.graph = &captured;
  const cudaError_t error = call(stream);
  stream_at(find_stream(stream)).capture = {};
  stream_at(find_stream(stream)).is_alive = false;
  CUgraphExec_st executable;
  instantiate(executable, &captured);
  if (error == cudaSuccess) node.work = work_of_all(executable);
  return error;
}

cudaError_t add_node(EMULATOR_NEW_NODE, cudaGraphNodeType type, const void* parameters,
                     const StreamCall& call) {
  return graph_call(graph, [&] {
    if (node == nullptr || parameters == nullptr || (after == nullptr && count != 0))
      return cudaErrorInvalidValue;
    CUgraphNode_st made{type, {}, {after, after + count}};
    const cudaError_t error = set_work(made, call);
    if (error == cudaSuccess) *node = &graph->nodes.emplace_back(std::move(made));
    return error;
  });
}

StreamCall launching(const cudaKernelNodeParams* launch) {
  return [launch](cudaStream_t stream) {
    if (launch == nullptr) return cudaErrorInvalidValue;
    return cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                            launch->sharedMemBytes, stream);
  };
}

StreamCall filling(const cudaMemsetParams* fill) {
  return [fill](cudaStream_t stream) {
    return fill == nullptr ? cudaErrorInvalidValue : fill_elements(*fill, stream);
  };
}

StreamCall calling(const cudaHostNodeParams* call) {
  return [call](cudaStream_t stream) {
    return call == nullptr ? cudaErrorInvalidValue
                           : cudaLaunchHostFunc(stream, call->fn, call->userData);
  };
}

StreamCall copying(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=](cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, kind, stream); };
}

cudaError_t change_node(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraphNodeType type,
                        const StreamCall& call) {
  return executable_call(executable, [&] {
    for (auto& [original, own] : executable->nodes) {
      if (original == node && own.type == type) return set_work(own, call);
    }
    return cudaErrorInvalidValue;
  });
}

}  // namespace

cudaGraph_t create_graph() { return create_in(the<Graphs>().graphs); }
void destroy_graph(cudaGraph_t graph) { the<Graphs>().graphs.erase(graph); }

cudaError_t graph_call(cudaGraph_t graph, const std::function<cudaError_t()>& body) {
  return api_call([&] {
    if (the<Graphs>().graphs.count(graph) != 0) return body();
    report_bad_handle("graph");
    return cudaErrorInvalidValue;
  });
}

bool put_in_order(const Nodes& last, Nodes& order) {
  std::map<cudaGraphNode_t, bool> is_placed;  // false while those before it are being placed
  Nodes open(last.rbegin(), last.rend());
  while (!open.empty()) {
    cudaGraphNode_t node = open.back();
    const auto [entry, is_new] = is_placed.try_emplace(node, false);
    if (!is_new) {
      if (!std::exchange(entry->second, true)) order.push_back(node);
      open.pop_back();
      continue;
    }
    for (cudaGraphNode_t before : node->after) {
      const auto known = is_placed.find(before);
      if (known == is_placed.end()) open.push_back(before);
      if (known != is_placed.end() && !known->second) return false;
    }
  }
  return true;
}

Nodes nodes_of(cudaGraph_t graph) {
  Nodes nodes;
  for (CUgraphNode_st& node : graph->nodes) nodes.push_back(&node);
  return nodes;
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api_call(
      [&] { return flags != 0 ? cudaErrorInvalidValue : answer(graph, create_graph()); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return graph_call(graph, [&] {
    cudaGraph_t made = create_graph();
    std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
    for (CUgraphNode_st& node : graph->nodes) twins[&node] = &made->nodes.emplace_back(node);
    for (CUgraphNode_st& node : made->nodes) {
      for (cudaGraphNode_t& before : node.after) before = twins[before];
    }
    return answer(clone, made);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return graph_call(graph, [&] {
    destroy_graph(graph);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* /*data*/,
                                     size_t count) {
  return graph_call(graph, [&] {
    for (size_t i = 0; i < count; ++i) to[i]->after.push_back(from[i]);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddEmptyNode(EMULATOR_NEW_NODE) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeEmpty, graph,
                  [](cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaGraphAddKernelNode(EMULATOR_NEW_NODE, const cudaKernelNodeParams* launch) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeKernel, launch, launching(launch));
}

cudaError_t cudaGraphAddMemcpyNode(EMULATOR_NEW_NODE, const cudaMemcpy3DParms* copy) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemcpy, copy,
                  [&](cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(EMULATOR_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemcpy, to,
                  copying(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemsetNode(EMULATOR_NEW_NODE, const cudaMemsetParams* fill) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemset, fill, filling(fill));
}

cudaError_t cudaGraphAddHostNode(EMULATOR_NEW_NODE, const cudaHostNodeParams* call) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeHost, call, calling(call));
}

cudaError_t cudaGraphAddChildGraphNode(EMULATOR_NEW_NODE, cudaGraph_t child) {
  return add_node(
      node, graph, after, count, cudaGraphNodeTypeGraph, child, [&](cudaStream_t stream) {
        CUgraphExec_st executable;
        const cudaError_t error = graph_call(child, [&] { return instantiate(executable, child); });
        enqueue(find_stream(stream), work_of_all(executable));
        return error;
      });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return api_call(
      [&] { return node == nullptr ? cudaErrorInvalidValue : set_work(*node, launching(launch)); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return graph_call(graph, [&] {
    cudaGraphExec_t made = create_in(the<Graphs>().executables);
    const cudaError_t error = instantiate(*made, graph);
    return error != cudaSuccess ? error : answer(executable, made);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return change_node(executable, node, cudaGraphNodeTypeKernel, launching(launch));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return change_node(executable, node, cudaGraphNodeTypeMemcpy, copying(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return change_node(executable, node, cudaGraphNodeTypeMemset, filling(fill));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
  return change_node(executable, node, cudaGraphNodeTypeHost, calling(call));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  return executable_call(executable, [&] {
    CUgraphExec_st updated;
    const cudaError_t error = graph_call(graph, [&] { return instantiate(updated, graph); });
    if (error != cudaSuccess || result == nullptr) return cudaErrorInvalidValue;
    const auto is_alike = [](const auto& a, const auto& b) {
      return a.second.type == b.second.type && a.second.after.size() == b.second.after.size();
    };
    const bool fits = std::equal(updated.nodes.begin(), updated.nodes.end(),
                                 executable->nodes.begin(), executable->nodes.end(), is_alike);
    *result = {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged, nullptr,
               nullptr};
    for (size_t i = 0; fits && i < updated.nodes.size(); ++i)
      executable->nodes[i].second = updated.nodes[i].second;
    return fits ? cudaSuccess : cudaErrorGraphExecUpdateFailure;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return executable_call(executable, [&] { return check_stream(find_stream(stream)); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return stream_call(stream, [&](int number) {
    return executable_call(executable, [&] {
      enqueue(number, work_of_all(*executable), Task::kGraph);
      return cudaSuccess;
    });
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return executable_call(executable, [&] {
    the<Graphs>().executables.erase(executable);
    return cudaSuccess;
  });
}
