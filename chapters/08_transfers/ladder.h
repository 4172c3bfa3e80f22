// The rungs, each with the kind of host memory that it runs on.
#pragma once

#include <vector>

#include "host_memory.h"
#include "transfers.h"
#include "workbook/ladder.h"

namespace transfers {

struct Pipeline {
  workbook::Rung<Process> rung;
  Memory memory;
};

inline std::vector<Pipeline> ladder() {
  return {{{"pageable", "upload, compute and download ordinary arrays", process_serial},
           Memory::pageable},
          {{"pinned", "the same with pinned arrays", process_serial}, Memory::pinned},
          {{"streams", "chunks overlap in four streams", process_in_streams}, Memory::pinned},
          {{"events", "one stream for each step, joined by events", process_with_events},
           Memory::pinned}};
}

inline std::vector<Pipeline> managed_ladder() {
  return {{{"managed", "pages move when they are touched", process_managed}, Memory::managed},
          {{"prefetched", "the same pages, sent ahead", process_prefetched}, Memory::managed}};
}

}  // namespace transfers
