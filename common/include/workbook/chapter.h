/// @file
/// Everything that a chapter's `main.cpp` uses. Kernels include `workbook/launch.h` instead.
#pragma once

#include "workbook/backend.h"
#include "workbook/command_line.h"
#include "workbook/compare.h"
#include "workbook/device.h"
#include "workbook/device_buffer.h"
#include "workbook/errors.h"
#include "workbook/launch.h"
#include "workbook/limits.h"
#include "workbook/progress.h"
#include "workbook/random.h"
#include "workbook/table.h"
#include "workbook/text.h"
#include "workbook/timer.h"
