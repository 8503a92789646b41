# An ESP32 with an SHT31 and a tipping rain gauge. In Dewline: dewline station set vines --topic 'vines/sensor/#'
# Beside this file, secrets.yaml gives wifi_ssid, wifi_password, mqtt_broker and mqtt_password.
esphome:
  name: vines

esp32:
  board: esp32dev
  framework: {type: esp-idf}

wifi:
  ssid: !secret wifi_ssid
  password: !secret wifi_password

mqtt:
  broker: !secret mqtt_broker
  username: dewline
  password: !secret mqtt_password

i2c:
  sda: GPIO21
  scl: GPIO22

sensor:
  - platform: sht3xd
    address: 0x44
    update_interval: 60s
    temperature: {name: Temperature, qos: 1}
    humidity: {name: Humidity, qos: 1}

  # The gauge's reed switch goes between GPIO27 and GND. Dewline reads the total, so a lost message loses no rain.
  - platform: pulse_counter
    id: tips
    pin: {number: GPIO27, inverted: true, mode: {input: true, pullup: true}}
    use_pcnt: false # the hardware counter cannot filter out a switch's bounce
    internal_filter: 50ms
    update_interval: 60s
    total:
      name: Rain total mm
      qos: 1
      unit_of_measurement: mm
      accuracy_decimals: 2
      filters:
        - multiply: 0.2794 # mm for each tip: see your gauge's data sheet
