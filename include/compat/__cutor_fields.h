/* __cutor_fields.h - while NVIDIA's driver_types.h is read, this puts back the fields that CUDA 13
 * took out of cudaDeviceProp. They go behind the bytes that the runtime knows and fills. */
#define hostNumaMultinodeIpcSupported                                                              \
    hostNumaMultinodeIpcSupported, __reserved[56], clockRate, memoryClockRate, deviceOverlap,      \
        kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear,                                 \
        singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
