#include "sht.h"

#include "board.h"
#include "i2c.h"
#include "settings.h"

namespace {

constexpr bool IS_SHT4X = SHT >= 40;

// Both families come with either address, so both are tried.
constexpr uint8_t ADDRESSES[] = {0x44, 0x45};

// One measurement at the best repeatability, with the heater off and no clock stretching.
constexpr uint8_t SHT3X_MEASURE[] = {0x24, 0x00};
constexpr uint8_t SHT4X_MEASURE[] = {0xFD};
constexpr uint8_t MEASUREMENT_MS = 20;  // an SHT3x takes up to 15 ms, and an SHT4x 9 ms

bool startMeasurement(uint8_t address) {
  return IS_SHT4X ? i2cWrite(address, SHT4X_MEASURE, sizeof SHT4X_MEASURE)
                  : i2cWrite(address, SHT3X_MEASURE, sizeof SHT3X_MEASURE);
}

// Each value is two bytes, then their CRC-8: polynomial 0x31, starting from 0xFF. BE EF gives 92.
bool crcMatches(const uint8_t *value) {
  uint8_t crc = 0xFF;
  for (uint8_t i = 0; i < 2; i++) {
    crc ^= value[i];
    for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 0x80 ? crc << 1 ^ 0x31 : crc << 1;
  }
  return crc == value[2];
}

// Maps a value's 0 to 65535 onto `lowest` to `highest`, rounded to the nearest.
int16_t scale(const uint8_t *value, int16_t lowest, int16_t highest) {
  const uint32_t raw = word(value[0], value[1]);
  return lowest + int16_t((raw * (highest - lowest) + 32767) / 65535);
}

Air decode(const uint8_t (&reply)[6]) {
  const uint8_t *const temperature = reply, *const humidity = reply + 3;
  if (!crcMatches(temperature) || !crcMatches(humidity)) return failedRead(AirFault::Checksum);
  // An SHT4x's scale runs past 100 %, which it can report in fog. Its datasheet says to cap that.
  const int16_t tenths = IS_SHT4X ? scale(humidity, -60, 1190) : scale(humidity, 0, 1000);
  return {AirFault::None, scale(temperature, -450, 1300), int16_t(min(tenths, 1000))};
}

}  // namespace

Air readSht() {
  if (!i2cClearBus()) return failedRead(AirFault::Bus);
  for (const uint8_t address : ADDRESSES) {
    if (!startMeasurement(address)) continue;
    sleepFor(MEASUREMENT_MS);
    uint8_t reply[6];
    if (i2cRead(address, reply, sizeof reply)) return decode(reply);
  }
  return failedRead(AirFault::Timeout);
}
