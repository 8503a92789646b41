// The commands of Sensirion's SHT3x and SHT4x.
#pragma once

#include "air.h"

Air readSht();
