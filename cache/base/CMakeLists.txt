file(GLOB sources CONFIGURE_DEPENDS *.cpp)
dnscachesim_layer(base ${sources})
