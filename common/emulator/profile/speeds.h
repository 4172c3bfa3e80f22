// The model's constants. The programs in benchmark/card measured them on an H100, and the other
// cards are taken to be alike wherever their data sheets are silent. Times are in cycles.
#pragma once

namespace emulator::speeds {

constexpr unsigned kSchedulers = 4;  // of a multiprocessor; each issues one instruction a cycle

// arithmetic.cu. The rest of its figures are in instruction_costs.cpp.
constexpr double kBranchLatency = 14;
constexpr double kBarrierLatency = 13, kBarrierCyclesOfAWarp = 2;
constexpr double kWarpProductShare = 0.42;  // of Hopper's tensor cores, which wmma cannot fill

// hopper.cu. Under wgmma the card lowers its clock, which leaves this share of the peak.
constexpr double kGroupProductShare = 0.885, kGroupProductLatency = 128;
// For each multiprocessor, when several blocks read the same: the median of ten ways of doing so.
constexpr double kL2SharedSectorsACycle = 2.05;

// memory.cu: from a load to its value.
constexpr double kSharedLatency = 25, kL1Latency = 38, kL2Latency = 290, kDramLatency = 690;
constexpr double kConstantCyclesOfAnAddress = 2;  // a lone one mostly goes a quicker way
// L1 looks up this many lines in a cycle, and receives this many sectors from L2.
constexpr double kL1LinesACycle = 4, kL1FillsACycle = 4;
// A multiprocessor sends L2 one packet a cycle: a request to read, or a sector to write. With all
// of them busy, each gets this many packets through, and this many sectors back.
constexpr double kL2PacketsACycle = 0.5, kL2SectorsACycle = 0.95;
// Shares of the peak bandwidth, when DRAM only reads or only writes, and when it does both equally.
constexpr double kDramOneWay = 0.965, kDramBothWays = 0.87;
// A sector that is read or written by itself at a random place takes as long as this many others.
constexpr double kRandomReadSectors = 3.1, kRandomWriteSectors = 7.4;
// An L2 in two halves keeps a copy of the data in each.
constexpr double kSplitL2Share = 0.5;

// atomics.cu. One unit of L2 serves kAtomicUnitBytes neighbouring bytes, a sector at a time.
constexpr unsigned kAtomicUnitBytes = 512;
constexpr double kAtomicSectorCycles = 1.45, kFloatAtomicCycles = 3.47, kAtomicLatency = 317;
// Shared memory adds floats in a loop of compare-and-swap, which goes round again for each rival.
constexpr double kSwapLoopCycles = 3.3, kSwapLoopCyclesOfARival = 1.35;

// launches.cu
constexpr double kLaunchMicroseconds = 2.1;  // an empty kernel, as Nsight Compute times it
constexpr double kBlockStartCycles = 157;    // a multiprocessor is given a block this often
constexpr double kBlockReplacementLatency = 300, kGridBarrierLatency = 2200;
// In microseconds: the host queues one piece of work; it learns that the card has finished; and
// the card takes an event, an empty kernel or copy that is already queued, and one in a graph.
constexpr double kQueueMicroseconds = 3.8, kWakeMicroseconds = 3.8;
constexpr double kEventMicroseconds = 1.66, kQueuedMicroseconds = 1.85, kInGraphMicroseconds = 0.78;
constexpr double kPinnedLinkShare = 0.83;  // of the link's peak
constexpr double kPageableUploadGigabytes = 5.7, kPageableDownloadGigabytes = 12.4;
constexpr double kFaultingGigabytes = 4.8, kPrefetchGigabytes = 31;  // of unified memory

// docs/benchmarks.md: cuBLAS's large products reach this share of the peak, in FP32 as in BF16.
constexpr double kLibraryShare = 0.78;

}  // namespace emulator::speeds
