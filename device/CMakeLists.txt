edgewise_library(device SOURCES cores.cc device.cc PUBLIC edgewise::common)
