// The line that the Pi reads:
//   $DEW,v=1,boot=7,seq=412,t=23.4,rh=87,soil=512,light=733*CCCC
// After `light` come `tips` if RAIN is set, `leaf` if LEAF is set, and `err` if the air sensor failed.
// CCCC is the CRC-16/CCITT-FALSE of the bytes between $ and *.
#pragma once

#include "air.h"

struct Frame {
  uint16_t boot;
  uint32_t seq;
  Air air;
  uint16_t soil;
  uint16_t light;
  uint32_t tips;
  uint16_t leaf;
};

void startSerial();
void send(const Frame &frame);
