// A queue of stages between one producer thread, which fills them, and the consumer warps, which
// multiply them. Both sides count their turns from 0 and go round the stages in the same order.
#pragma once

#include "kernels/hopper/outbox.cuh"

namespace tensor_cores::hopper {

struct Slot {
  Stage& stage;
  Barrier& full;   // a phase ends when the TMA has filled the stage
  Barrier& empty;  // a phase ends when every consumer warp has finished with it
};

struct Ring {
  Stage stages[stage_count];
  Barrier full[stage_count];
  Barrier empty[stage_count];

  // One thread calls this, before a barrier for all.
  __device__ void initialize(int readers) {
    for (int index = 0; index < stage_count; ++index) {
      full[index].initialize(1);
      empty[index].initialize(readers);
    }
  }

  // The producer waits for the readers of the lap before. On the first lap there are none.
  __device__ Slot wait_until_empty(unsigned turn) {
    const unsigned index = turn % stage_count;
    empty[index].wait(lap(turn) - 1);
    return {stages[index], full[index], empty[index]};
  }

  __device__ Slot wait_until_full(unsigned turn) {
    const unsigned index = turn % stage_count;
    full[index].wait(lap(turn));
    return {stages[index], full[index], empty[index]};
  }

  __device__ static int lap(unsigned turn) { return static_cast<int>(turn / stage_count); }
};

// All the shared memory of rungs 6 to 9: 225 of the 227 KB that a block may have.
struct RingAndOutboxes {
  Ring ring;
  Outbox outboxes[consumer_warps];
};

}  // namespace tensor_cores::hopper
