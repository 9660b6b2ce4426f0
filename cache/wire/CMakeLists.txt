file(GLOB sources CONFIGURE_DEPENDS *.cpp)
dnscachesim_layer(wire ${sources})
target_link_libraries(dnscachesim_wire PUBLIC dnscachesim_base)
