#include "i2c.h"

#include "settings.h"

namespace {

constexpr uint8_t STEP_US = 25;

// The pin's output level stays LOW throughout. As an input, it lets the pull-up raise the line.
void setLine(uint8_t pin, bool high) {
  pinMode(pin, high ? INPUT : OUTPUT);
  delayMicroseconds(STEP_US);
}

void sendStart() {
  setLine(SDA_PIN, LOW);
  setLine(SCL_PIN, LOW);
}

void sendStop() {
  setLine(SDA_PIN, LOW);
  setLine(SCL_PIN, HIGH);
  setLine(SDA_PIN, HIGH);
}

// Sends one bit and returns the line's level. Sending HIGH leaves the line to the sensor, which reads a bit.
bool transferBit(bool bit) {
  setLine(SDA_PIN, bit);
  setLine(SCL_PIN, HIGH);
  const bool level = digitalRead(SDA_PIN);
  setLine(SCL_PIN, LOW);
  return level;
}

// True if the sensor acknowledges the byte, which it does by pulling the line low.
bool writeByte(uint8_t value) {
  for (uint8_t mask = 0x80; mask; mask >>= 1) transferBit(value & mask);
  return transferBit(HIGH) == LOW;
}

uint8_t readByte(bool acknowledge) {
  uint8_t value = 0;
  for (uint8_t bit = 0; bit < 8; bit++) value = value << 1 | transferBit(HIGH);
  transferBit(acknowledge ? LOW : HIGH);
  return value;
}

}  // namespace

bool i2cClearBus() {
  // A sensor that was cut off in the middle of a byte may hold SDA low. It lets go within nine
  // clock pulses, and the next start condition then resets its side of the transfer.
  for (uint8_t pulse = 0; pulse < 9 && digitalRead(SDA_PIN) == LOW; pulse++) {
    setLine(SCL_PIN, LOW);
    setLine(SCL_PIN, HIGH);
  }
  return digitalRead(SDA_PIN) == HIGH && digitalRead(SCL_PIN) == HIGH;
}

bool i2cWrite(uint8_t address, const uint8_t *bytes, uint8_t count) {
  sendStart();
  bool acknowledged = writeByte(address << 1);
  for (uint8_t i = 0; acknowledged && i < count; i++) acknowledged = writeByte(bytes[i]);
  sendStop();
  return acknowledged;
}

bool i2cRead(uint8_t address, uint8_t *bytes, uint8_t count) {
  sendStart();
  const bool acknowledged = writeByte(address << 1 | 1);
  for (uint8_t i = 0; acknowledged && i < count; i++) bytes[i] = readByte(i + 1 < count);
  sendStop();
  return acknowledged;
}
