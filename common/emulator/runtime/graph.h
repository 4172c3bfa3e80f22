// A graph is queued work that has been kept, with the order that it must run in.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "cuda_runtime_api.h"

struct CUgraphNode_st {
  cudaGraphNodeType type;
  std::function<void()> work;
  std::vector<cudaGraphNode_t> after;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
  bool is_invalidated = false;  // by a call that its capture does not allow
  bool is_relaxed = false;
};

namespace emulator {

using Nodes = std::vector<cudaGraphNode_t>;

cudaGraph_t create_graph();
void destroy_graph(cudaGraph_t graph);
Nodes nodes_of(cudaGraph_t graph);
// The nodes that `last` leads back to, each after its own. False if there is a cycle.
bool put_in_order(const Nodes& last, Nodes& order);
// For a call of the API that takes a graph. `body` runs only if the graph exists.
cudaError_t graph_call(cudaGraph_t graph, const std::function<cudaError_t()>& body);

// A stream that is being captured adds nodes to a graph, and runs nothing.
struct Capture {
  cudaGraph_t graph = nullptr;
  std::vector<cudaGraphNode_t> last;  // what its next node comes after
  bool began_here = false;            // the others have joined by waiting for an event
};

}  // namespace emulator
