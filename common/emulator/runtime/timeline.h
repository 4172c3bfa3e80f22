// When each piece of queued work would run on the modelled card. The emulator does one job at a
// time, in any order that is allowed. Here they overlap as on a GPU: a job starts once the host has
// asked for it and the jobs before it have ended, and then needs its share of one engine.
// Times are in microseconds.
#pragma once

#include "runtime/streams.h"

namespace emulator {

enum class Engine { kMultiprocessors, kUpload, kDownload };

// The host queues a job. Returns the time at which it has done so.
double ask_for(Task task);
void wait_on_host(const Progress& point);

void begin_job(const Job& job);
// What ended before the host asked for the first job in the queue can hold up no other.
void end_job(const Job& job, const Job& first_queued);

// The time that the current job has reached. A graph sets it for each of its branches.
double& job_time();
// The current job starts some work, which takes `microseconds` and needs this share of the engine.
void spend(Engine engine, double microseconds, double share = 1);

}  // namespace emulator
