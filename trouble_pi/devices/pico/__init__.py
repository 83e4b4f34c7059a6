"""The Pico build: over USB serial, one Pico is the sensors, the pixels and the buzzer."""
