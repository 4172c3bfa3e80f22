// The calls that ask about a graph's nodes and edges.
#include <algorithm>

#include "runtime/api.h"

namespace emulator {
namespace {

// With no array, a query is told how many nodes there are. Spare places in one are set to null.
cudaError_t list_nodes(const Nodes& found, cudaGraphNode_t* nodes, size_t* count) {
  if (count == nullptr || nodes == nullptr) return answer(count, found.size());
  for (size_t i = 0; i < *count; ++i) nodes[i] = i < found.size() ? found[i] : nullptr;
  return answer(count, std::min(*count, found.size()));
}

}  // namespace
}  // namespace emulator

using namespace emulator;

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_call(graph, [&] { return list_nodes(nodes_of(graph), nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_call(graph, [&] {
    Nodes roots;
    for (cudaGraphNode_t node : nodes_of(graph)) {
      if (node->after.empty()) roots.push_back(node);
    }
    return list_nodes(roots, nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* /*data*/, size_t* count) {
  return graph_call(graph, [&] {
    if (count == nullptr || (from == nullptr) != (to == nullptr)) return cudaErrorInvalidValue;
    Nodes starts, ends;
    for (cudaGraphNode_t node : nodes_of(graph)) {
      starts.insert(starts.end(), node->after.begin(), node->after.end());
      ends.resize(starts.size(), node);
    }
    size_t room = *count;
    list_nodes(starts, from, &room);
    return list_nodes(ends, to, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* /*data*/, size_t* count) {
  return api_call([&] {
    return node == nullptr ? cudaErrorInvalidValue : list_nodes(node->after, nodes, count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return node == nullptr ? record(cudaErrorInvalidValue) : answer(type, node->type);
}
