// The one-wire protocol of a DHT11 or DHT22.
#pragma once

#include "air.h"

Air readDht();
