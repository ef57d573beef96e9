# What each release of CUDA added. tools/later_names.py writes this file.
version: 1

advice:
  - topic: Projects and toolkits
    when: {cuda: "<12.0"}
    names: [CUdriverProcAddressQueryResult, CUgraphExecUpdateResultInfo, CUgraphInstantiateResult, CUkernel,
      CUlaunchMemSyncDomain, CUlaunchMemSyncDomainMap, CUlibrary, CUlibraryHostUniversalFunctionAndDataTable,
      CUlibraryOption, CUtensorMap, CUtensorMapDataType, CUtensorMapFloatOOBfill, CUtensorMapInterleave,
      CUtensorMapL2promotion, CUtensorMapSwizzle, cuCtxGetId, cuGraphExecGetFlags, cuGraphInstantiateWithParams,
      cuKernelGetAttribute, cuKernelGetFunction, cuKernelSetAttribute, cuKernelSetCacheConfig, cuLibraryGetGlobal,
      cuLibraryGetKernel, cuLibraryGetManaged, cuLibraryGetModule, cuLibraryGetUnifiedFunction, cuLibraryLoadData,
      cuLibraryLoadFromFile, cuLibraryUnload, cuStreamGetId, cuTensorMapEncodeIm2col, cuTensorMapEncodeTiled,
      cuTensorMapReplaceAddress, cudaDevAttrIpcEventSupport, cudaDevAttrMemSyncDomainCount,
      cudaDriverEntryPointQueryResult, cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound,
      cudaDriverEntryPointVersionNotSufficent, cudaErrorCdpNotSupported, cudaErrorCdpVersionMismatch,
      cudaGetCurrentGraphExec, cudaGraphExecGetFlags, cudaGraphExecUpdateResultInfo, cudaGraphInstantiateError,
      cudaGraphInstantiateFlagDeviceLaunch, cudaGraphInstantiateFlagUpload, cudaGraphInstantiateInvalidStructure,
      cudaGraphInstantiateMultipleDevicesNotSupported, cudaGraphInstantiateNodeOperationNotSupported,
      cudaGraphInstantiateParams, cudaGraphInstantiateResult, cudaGraphInstantiateSuccess,
      cudaGraphInstantiateWithParams, cudaGridDependencySynchronize, cudaInitDevice, cudaInitDeviceFlagsAreValid,
      cudaKernelNodeAttributeMemSyncDomain, cudaKernelNodeAttributeMemSyncDomainMap, cudaLaunchAttributeMemSyncDomain,
      cudaLaunchAttributeMemSyncDomainMap, cudaLaunchMemSyncDomain, cudaLaunchMemSyncDomainDefault,
      cudaLaunchMemSyncDomainMap, cudaLaunchMemSyncDomainRemote, cudaStreamAttributeMemSyncDomain,
      cudaStreamAttributeMemSyncDomainMap, cudaStreamAttributePriority, cudaStreamFireAndForget, cudaStreamGetId,
      cudaStreamGraphFireAndForget, cudaStreamGraphTailLaunch, cudaStreamTailLaunch,
      cudaTriggerProgrammaticLaunchCompletion]
    example: 'identifier "cudaInitDevice" is undefined'
    cause: "{} came with CUDA 12.0"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.0`"

  - topic: Projects and toolkits
    when: {cuda: "<12.1"}
    names: [CUcoredumpSettings, CUmulticastGranularity_flags, CUmulticastObjectProp, cuCoredumpGetAttribute,
      cuCoredumpGetAttributeGlobal, cuCoredumpSetAttribute, cuCoredumpSetAttributeGlobal, cuCtxSetFlags,
      cuMulticastAddDevice, cuMulticastBindAddr, cuMulticastBindMem, cuMulticastCreate, cuMulticastGetGranularity,
      cuMulticastUnbind, cudaDeviceSyncMemops, cudaErrorUnsupportedDevSideSync, cudaGetKernel, cudaKernel_t]
    example: 'identifier "cudaKernel_t" is undefined'
    cause: "{} came with CUDA 12.1"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.1`"

  - topic: Projects and toolkits
    when: {cuda: "<12.2"}
    names: [CUdeviceNumaConfig, CUgraphNodeParams, cuGraphAddNode, cuGraphExecNodeSetParams, cuGraphNodeSetParams,
      cudaChildGraphNodeParams, cudaDevAttrHostNumaId, cudaDevAttrNumaConfig, cudaDevAttrNumaId, cudaDeviceNumaConfig,
      cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode, cudaEventRecordNodeParams, cudaEventWaitNodeParams,
      cudaExternalSemaphoreSignalNodeParamsV2, cudaExternalSemaphoreWaitNodeParamsV2, cudaGraphAddNode,
      cudaGraphExecNodeSetParams, cudaGraphNodeParams, cudaGraphNodeSetParams, cudaHostNodeParamsV2,
      cudaKernelNodeParamsV2, cudaMemAllocNodeParamsV2, cudaMemFreeNodeParams, cudaMemLocationTypeHost,
      cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent, cudaMemRangeAttributeLastPrefetchLocationId,
      cudaMemRangeAttributeLastPrefetchLocationType, cudaMemRangeAttributePreferredLocationId,
      cudaMemRangeAttributePreferredLocationType, cudaMemcpyNodeParams, cudaMemsetParamsV2,
      cudaStreamGraphFireAndForgetAsSibling]
    example: 'identifier "cudaGraphAddNode" is undefined'
    cause: "{} came with CUDA 12.2"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.2`"

  - topic: Projects and toolkits
    when: {cuda: "<12.3"}
    names: [CUgraphConditionalHandle, CUgraphConditionalNodeType, CUgraphDependencyType, CUgraphEdgeData,
      CUmemFabricHandle, cuFuncGetName, cuGraphConditionalHandleCreate, cuKernelGetName, cuStreamBeginCaptureToGraph,
      cudaConditionalNodeParams, cudaDevAttrMpsEnabled, cudaErrorLossyQuery, cudaFuncGetName,
      cudaGraphCondAssignDefault, cudaGraphCondTypeIf, cudaGraphCondTypeWhile, cudaGraphConditionalHandle,
      cudaGraphConditionalHandleCreate, cudaGraphConditionalHandleFlags, cudaGraphConditionalNodeType,
      cudaGraphDebugDotFlagsConditionalNodeParams, cudaGraphDependencyType, cudaGraphDependencyTypeDefault,
      cudaGraphDependencyTypeProgrammatic, cudaGraphEdgeData, cudaGraphKernelNodePortDefault,
      cudaGraphKernelNodePortLaunchCompletion, cudaGraphKernelNodePortProgrammatic, cudaGraphNodeTypeConditional,
      cudaGraphSetConditional, cudaLaunchAttributeLaunchCompletionEvent, cudaMemFabricHandle_t,
      cudaStreamBeginCaptureToGraph]
    example: 'identifier "cudaFuncGetName" is undefined'
    cause: "{} came with CUDA 12.3"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.3`"

  - topic: Projects and toolkits
    when: {cuda: "<12.4"}
    names: [CUasyncCallback, CUasyncCallbackHandle, CUasyncNotificationInfo, CUasyncNotificationType, CUdevResource,
      CUdevResourceDesc, CUdevResourceType, CUdevResource_v, CUdevSmResource, CUfunctionLoadingState, CUgraphDeviceNode,
      CUgreenCtx, CUgreenCtxCreate_flags, cuCtxFromGreenCtx, cuCtxGetDevResource, cuDevResourceGenerateDesc,
      cuDevSmResourceSplitByCount, cuDeviceGetDevResource, cuDeviceRegisterAsyncNotification,
      cuDeviceUnregisterAsyncNotification, cuFuncGetParamInfo, cuFuncIsLoaded, cuFuncLoad, cuGreenCtxCreate,
      cuGreenCtxDestroy, cuGreenCtxGetDevResource, cuGreenCtxRecordEvent, cuGreenCtxWaitEvent, cuKernelGetParamInfo,
      cuLibraryEnumerateKernels, cuLibraryGetKernelCount, cuModuleEnumerateFunctions, cuModuleGetFunctionCount,
      cuStreamGetGreenCtx, cudaAsyncCallback, cudaAsyncCallbackEntry, cudaAsyncCallbackHandle_t,
      cudaAsyncNotificationInfo, cudaAsyncNotificationInfo_t, cudaAsyncNotificationType,
      cudaAsyncNotificationTypeOverBudget, cudaDeviceRegisterAsyncNotification, cudaDeviceUnregisterAsyncNotification,
      cudaFuncGetParamInfo, cudaGraphDeviceNode_t, cudaGraphKernelNodeField, cudaGraphKernelNodeFieldEnabled,
      cudaGraphKernelNodeFieldGridDim, cudaGraphKernelNodeFieldInvalid, cudaGraphKernelNodeFieldParam,
      cudaGraphKernelNodeSetEnabled, cudaGraphKernelNodeSetGridDim, cudaGraphKernelNodeSetParam,
      cudaGraphKernelNodeUpdate, cudaGraphKernelNodeUpdatesApply, cudaKernelNodeAttributeDeviceUpdatableKernelNode,
      cudaLaunchAttributeDeviceUpdatableKernelNode, cudaMemHandleTypeFabric]
    example: 'identifier "cudaAsyncCallback" is undefined'
    cause: "{} came with CUDA 12.4"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.4`"

  - topic: Projects and toolkits
    when: {cuda: "<12.5"}
    names: [CUcigDataType, CUctxCigParam, CUctxCreateParams, CUdevSmResourceSplit_flags, cuCtxRecordEvent,
      cuCtxWaitEvent, cuGreenCtxStreamCreate, cuKernelGetLibrary, cudaDevAttrD3D12CigSupported,
      cudaGetDriverEntryPointByVersion, cudaKernelNodeAttributePreferredSharedMemoryCarveout,
      cudaLaunchAttributePreferredSharedMemoryCarveout]
    example: 'identifier "cudaDevAttrD3D12CigSupported" is undefined'
    cause: "{} came with CUDA 12.5"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.5`"

  - topic: Projects and toolkits
    when: {cuda: "<12.6"}
    names: [cudaErrorFunctionNotLoaded, cudaErrorInvalidResourceConfiguration, cudaErrorInvalidResourceType]
    example: 'identifier "cudaErrorFunctionNotLoaded" is undefined'
    cause: "{} came with CUDA 12.6"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.6`"

  - topic: Projects and toolkits
    when: {cuda: "<12.8"}
    names: [CUcheckpointCheckpointArgs, CUcheckpointLockArgs, CUcheckpointRestoreArgs, CUcheckpointUnlockArgs,
      CUextent3D, CUmemDecompressAlgorithm, CUmemDecompressParams, CUmemRangeFlags, CUmemcpy3DOperand,
      CUmemcpy3DOperandType, CUmemcpyAttributes, CUmemcpyFlags, CUmemcpySrcAccessOrder, CUoffset3D, CUprocessState,
      CUtensorMapIm2ColWideMode, __nv_cvt_bfloat162raw_to_e8m0x2, __nv_cvt_bfloat16raw2_to_fp4x2,
      __nv_cvt_bfloat16raw2_to_fp6x2, __nv_cvt_bfloat16raw_to_e8m0, __nv_cvt_bfloat16raw_to_fp4,
      __nv_cvt_bfloat16raw_to_fp6, __nv_cvt_double2_to_e8m0x2, __nv_cvt_double2_to_fp4x2, __nv_cvt_double2_to_fp6x2,
      __nv_cvt_double_to_e8m0, __nv_cvt_double_to_fp4, __nv_cvt_double_to_fp6, __nv_cvt_e8m0_to_bf16raw,
      __nv_cvt_e8m0x2_to_bf162raw, __nv_cvt_float2_to_e8m0x2, __nv_cvt_float2_to_fp4x2, __nv_cvt_float2_to_fp6x2,
      __nv_cvt_float_to_e8m0, __nv_cvt_float_to_fp4, __nv_cvt_float_to_fp6, __nv_cvt_fp4_to_halfraw,
      __nv_cvt_fp4x2_to_halfraw2, __nv_cvt_fp6_to_halfraw, __nv_cvt_fp6x2_to_halfraw2, __nv_cvt_halfraw2_to_fp4x2,
      __nv_cvt_halfraw2_to_fp6x2, __nv_cvt_halfraw_to_fp4, __nv_cvt_halfraw_to_fp6, __nv_fp4_e2m1,
      __nv_fp4_interpretation_t, __nv_fp4_storage_t, __nv_fp4x2_e2m1, __nv_fp4x2_storage_t, __nv_fp4x4_e2m1,
      __nv_fp4x4_storage_t, __nv_fp6_e2m3, __nv_fp6_e3m2, __nv_fp6_interpretation_t, __nv_fp6_storage_t,
      __nv_fp6x2_e2m3, __nv_fp6x2_e3m2, __nv_fp6x2_storage_t, __nv_fp6x4_e2m3, __nv_fp6x4_e3m2, __nv_fp6x4_storage_t,
      __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, cuCheckpointProcessCheckpoint,
      cuCheckpointProcessGetRestoreThreadId, cuCheckpointProcessGetState, cuCheckpointProcessLock,
      cuCheckpointProcessRestore, cuCheckpointProcessUnlock, cuMemBatchDecompressAsync, cuMemcpy3DBatchAsync,
      cuMemcpyBatchAsync, cuStreamGetDevice, cuTensorMapEncodeIm2colWide,
      cudaChannelFormatKindUnsignedNormalized1010102, cudaDevAttrGpuPciDeviceId, cudaDevAttrGpuPciSubsystemId,
      cudaDevAttrHostNumaMultinodeIpcSupported, cudaErrorContained, cudaErrorTensorMemoryLeak, cudaGraphCondTypeSwitch,
      cudaGraphInstantiateConditionalHandleUnused, cudaJitCacheMode, cudaJitCacheOptionCA, cudaJitCacheOptionCG,
      cudaJitCacheOptionNone, cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes, cudaJitFallbackStrategy,
      cudaJitGenerateDebugInfo, cudaJitGenerateLineInfo, cudaJitInfoLogBuffer, cudaJitInfoLogBufferSizeBytes,
      cudaJitLogVerbose, cudaJitMaxRegisters, cudaJitMaxThreadsPerBlock, cudaJitMinCtaPerSm, cudaJitOptimizationLevel,
      cudaJitOption, cudaJitOverrideDirectiveValues, cudaJitPositionIndependentCode, cudaJitThreadsPerBlock,
      cudaJitWallTime, cudaJit_CacheMode, cudaJit_Fallback, cudaKernelSetAttributeForDevice,
      cudaLaunchAttributePreferredClusterDimension, cudaLibraryBinaryIsPreserved, cudaLibraryEnumerateKernels,
      cudaLibraryGetGlobal, cudaLibraryGetKernel, cudaLibraryGetKernelCount, cudaLibraryGetManaged,
      cudaLibraryGetUnifiedFunction, cudaLibraryHostUniversalFunctionAndDataTable, cudaLibraryLoadData,
      cudaLibraryLoadFromFile, cudaLibraryOption, cudaLibraryUnload, cudaLibrary_t, cudaMemPoolCreateUsageHwDecompress,
      cudaMemcpy3DBatchAsync, cudaMemcpy3DBatchOp, cudaMemcpy3DOperand, cudaMemcpy3DOperandType, cudaMemcpyAttributes,
      cudaMemcpyBatchAsync, cudaMemcpyFlagDefault, cudaMemcpyFlagPreferOverlapWithCompute, cudaMemcpyFlags,
      cudaMemcpyOperandTypeArray, cudaMemcpyOperandTypeMax, cudaMemcpyOperandTypePointer, cudaMemcpySrcAccessOrder,
      cudaMemcpySrcAccessOrderAny, cudaMemcpySrcAccessOrderDuringApiCall, cudaMemcpySrcAccessOrderInvalid,
      cudaMemcpySrcAccessOrderMax, cudaMemcpySrcAccessOrderStream, cudaOffset3D, cudaPreferBinary, cudaPreferPtx,
      cudaRoundMode, cudaStreamGetDevice]
    missing: [cuda_fp4.h, cuda_fp6.h]
    example: 'identifier "cudaOffset3D" is undefined'
    cause: "{} came with CUDA 12.8"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.8`"

  - topic: Projects and toolkits
    when: {cuda: "<12.9"}
    names: [CUgraphChildGraphNodeOwnership, CUlogIterator, CUlogLevel, CUlogsCallback, CUlogsCallbackHandle,
      cuLogsCurrent, cuLogsDumpToFile, cuLogsDumpToMemory, cuLogsRegisterCallback, cuLogsUnregisterCallback,
      cudaDevAttrHostNumaMemoryPoolsSupported, cudaDevAttrVulkanCigSupported, cudaGraphChildGraphNodeOwnership,
      cudaGraphChildGraphOwnershipClone, cudaGraphChildGraphOwnershipMove]
    example: 'identifier "cudaDevAttrVulkanCigSupported" is undefined'
    cause: "{} came with CUDA 12.9"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 12.9`"

  - topic: Projects and toolkits
    when: {cuda: "<13.0"}
    names: [CUatomicOperation, CUatomicOperationCapability, CUcheckpointGpuPair, cuDeviceGetHostAtomicCapabilities,
      cuDeviceGetP2PAtomicCapabilities, cuGreenCtxGetId, cuMemDiscardAndPrefetchBatchAsync, cuMemDiscardBatchAsync,
      cuMemGetDefaultMemPool, cuMemGetMemPool, cuMemPrefetchBatchAsync, cuMemSetMemPool, cudaAtomicCapabilityReduction,
      cudaAtomicCapabilityScalar128, cudaAtomicCapabilityScalar32, cudaAtomicCapabilityScalar64,
      cudaAtomicCapabilitySigned, cudaAtomicCapabilityUnsigned, cudaAtomicCapabilityVector32x4, cudaAtomicOperation,
      cudaAtomicOperationAnd, cudaAtomicOperationCAS, cudaAtomicOperationCapability, cudaAtomicOperationExchange,
      cudaAtomicOperationFloatAdd, cudaAtomicOperationFloatMax, cudaAtomicOperationFloatMin,
      cudaAtomicOperationIntegerAdd, cudaAtomicOperationIntegerDecrement, cudaAtomicOperationIntegerIncrement,
      cudaAtomicOperationIntegerMax, cudaAtomicOperationIntegerMin, cudaAtomicOperationOr, cudaAtomicOperationXOR,
      cudaDevAttrHostMemoryPoolsSupported, cudaDevAttrOnlyPartialHostNativeAtomicSupported,
      cudaDevP2PAttrOnlyPartialNativeAtomicSupported, cudaDeviceGetHostAtomicCapabilities,
      cudaDeviceGetP2PAtomicCapabilities, cudaEmulationMantissaControl, cudaEmulationMantissaControl_t,
      cudaEmulationSpecialValuesSupport, cudaEmulationSpecialValuesSupport_t, cudaEmulationStrategy,
      cudaEmulationStrategy_t, cudaKernelNodeAttributeNvlinkUtilCentricScheduling,
      cudaLaunchAttributeNvlinkUtilCentricScheduling, cudaLogIterator, cudaLogLevel, cudaLogLevelError,
      cudaLogLevelWarning, cudaLogsCallbackHandle, cudaLogsCallback_t, cudaLogsCurrent, cudaLogsDumpToFile,
      cudaLogsDumpToMemory, cudaLogsRegisterCallback, cudaLogsUnregisterCallback, cudaMemAllocationTypeManaged,
      cudaMemDiscardAndPrefetchBatchAsync, cudaMemDiscardBatchAsync, cudaMemGetDefaultMemPool, cudaMemGetMemPool,
      cudaMemLocationTypeNone, cudaMemPrefetchBatchAsync, cudaMemSetMemPool, double4_16a, double4_32a, long4_16a,
      long4_32a, longlong4_16a, longlong4_32a, ulong4_16a, ulong4_32a, ulonglong4_16a, ulonglong4_32a]
    example: 'identifier "cudaLogLevel" is undefined'
    cause: "{} came with CUDA 13.0"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.0`"

  - topic: Projects and toolkits
    when: {cuda: "<13.1"}
    names: [CUdevSmResourceGroup_flags, CUdevSmResourceSplitByCount_flags, CUdevWorkqueueConfigResource,
      CUdevWorkqueueConfigScope, CUdevWorkqueueResource, CUstreamAtomicReductionDataType, CUstreamAtomicReductionOpType,
      cuDevSmResourceSplit, cuGraphExecGetId, cuGraphGetId, cuGraphNodeGetContainingGraph, cuGraphNodeGetLocalId,
      cuGraphNodeGetToolsId, cuStreamGetDevResource, cuSubgridScheduleLaunch, cudaDevResource, cudaDevResourceDesc_t,
      cudaDevResourceGenerateDesc, cudaDevResourceType, cudaDevResourceTypeInvalid, cudaDevResourceTypeSm,
      cudaDevResourceTypeWorkqueue, cudaDevResourceTypeWorkqueueConfig, cudaDevSmResource,
      cudaDevSmResourceGroupBackfill, cudaDevSmResourceGroupDefault, cudaDevSmResourceGroupParams,
      cudaDevSmResourceGroup_flags, cudaDevSmResourceSplit, cudaDevSmResourceSplitByCount,
      cudaDevSmResourceSplitByCount_flags, cudaDevSmResourceSplitIgnoreSmCoscheduling,
      cudaDevSmResourceSplitMaxPotentialClusterSize, cudaDevWorkqueueConfigResource, cudaDevWorkqueueConfigScope,
      cudaDevWorkqueueConfigScopeDeviceCtx, cudaDevWorkqueueConfigScopeGreenCtxBalanced, cudaDevWorkqueueResource,
      cudaDeviceGetDevResource, cudaDeviceGetExecutionCtx, cudaErrorStreamDetached, cudaExecutionContext_t,
      cudaExecutionCtxDestroy, cudaExecutionCtxGetDevResource, cudaExecutionCtxGetDevice, cudaExecutionCtxGetId,
      cudaExecutionCtxRecordEvent, cudaExecutionCtxStreamCreate, cudaExecutionCtxSynchronize, cudaExecutionCtxWaitEvent,
      cudaGraphExecGetId, cudaGraphGetId, cudaGraphNodeGetContainingGraph, cudaGraphNodeGetLocalId,
      cudaGraphNodeGetToolsId, cudaGreenCtxCreate, cudaStreamGetDevResource]
    example: 'identifier "cudaGraphGetId" is undefined'
    cause: "{} came with CUDA 13.1"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.1`"

  - topic: Projects and toolkits
    when: {cuda: "<13.2"}
    names: [CUcoredumpCallbackHandle, CUcoredumpStatusCallback, CUhostTaskSyncMode,
      CUlaunchAttributePortableClusterMode, CUsharedMemoryMode, CUstreamCigCaptureParams, CUstreamCigDataType,
      CUstreamCigParam, cuCoredumpDeregisterCompleteCallback, cuCoredumpDeregisterStartCallback,
      cuCoredumpRegisterCompleteCallback, cuCoredumpRegisterStartCallback, cuFunc, cuFuncGetParamCount,
      cuGraphNodeGetParams, cuKernelGetParamCount, cuMemcpy3DWithAttributesAsync, cuMemcpyWithAttributesAsync,
      cuStreamBeginCaptureToCig, cuStreamEndCaptureToCig, cudaErrorVersionTranslation, cudaFuncGetParamCount,
      cudaGraphChildGraphOwnershipInvalid, cudaGraphNodeGetParams, cudaHostTaskBlocking, cudaHostTaskSpinWait,
      cudaHostTaskSyncMode, cudaKernelFunctionType, cudaKernelFunctionTypeDeviceEntry, cudaKernelFunctionTypeFunction,
      cudaKernelFunctionTypeKernel, cudaKernelFunctionTypeUnspecified, cudaLaunchAttributePortableClusterMode,
      cudaLaunchAttributePortableClusterSizeMode, cudaLaunchAttributeSharedMemoryMode,
      cudaLaunchPortableClusterModeAllowNonPortable, cudaLaunchPortableClusterModeDefault,
      cudaLaunchPortableClusterModeRequirePortable, cudaMemLocationTypeInvisible, cudaMemPoolAttrAllocationType,
      cudaMemPoolAttrExportHandleTypes, cudaMemPoolAttrHwDecompressEnabled, cudaMemPoolAttrLocationId,
      cudaMemPoolAttrLocationType, cudaMemPoolAttrMaxPoolSize, cudaMemcpy3DWithAttributesAsync,
      cudaMemcpyWithAttributesAsync, cudaSharedMemoryMode, cudaSharedMemoryModeAllowNonPortable,
      cudaSharedMemoryModeDefault, cudaSharedMemoryModeRequirePortable]
    example: 'identifier "cudaHostTaskBlocking" is undefined'
    cause: "{} came with CUDA 13.2"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.2`"

  - topic: Projects and toolkits
    when: {cuda: "<13.3"}
    names: [CUgraphRecaptureCallback, CUgraphRecaptureStatus, CUlogicalEndpointFabricHandle, CUlogicalEndpointFlag,
      CUlogicalEndpointId, CUlogicalEndpointIpcHandleType, CUlogicalEndpointProp, CUlogicalEndpointProp_struct,
      CUlogicalEndpointType, cuLogicalEndpointAddDevice, cuLogicalEndpointBindAddr, cuLogicalEndpointBindMem,
      cuLogicalEndpointCreate, cuLogicalEndpointDestroy, cuLogicalEndpointExport, cuLogicalEndpointGetLimits,
      cuLogicalEndpointIdRelease, cuLogicalEndpointIdReserve, cuLogicalEndpointImport, cuLogicalEndpointQuery,
      cuLogicalEndpointUnbind, cuStreamBeginRecaptureToGraph, cudaChannelFormatKindUnsigned16Planar420,
      cudaChannelFormatKindUnsigned16Planar422, cudaChannelFormatKindUnsigned16Planar444,
      cudaChannelFormatKindUnsigned16SemiPlanar420, cudaChannelFormatKindUnsigned16SemiPlanar422,
      cudaChannelFormatKindUnsigned16SemiPlanar444, cudaChannelFormatKindUnsigned8Packed422,
      cudaChannelFormatKindUnsigned8Packed444, cudaChannelFormatKindUnsigned8Planar420,
      cudaChannelFormatKindUnsigned8Planar422, cudaChannelFormatKindUnsigned8Planar444,
      cudaChannelFormatKindUnsigned8SemiPlanar420, cudaChannelFormatKindUnsigned8SemiPlanar422,
      cudaChannelFormatKindUnsigned8SemiPlanar444, cudaDevAttrAtomicReductionSupported, cudaDevAttrCigStreamsSupported,
      cudaErrorGraphRecaptureFailure, cudaFabricOpErrorStatusCount, cudaFabricOpErrorStatusGet, cudaFabricOpStatusInfo,
      cudaFabricOpStatusInfoLast, cudaFabricOpStatusInfoMax, cudaFabricOpStatusInfoSuccess, cudaFabricOpStatusSource,
      cudaFabricOpStatusSourceMax, cudaFabricOpStatusSourceMbarrierV1, cudaGraphRecaptureCallbackData,
      cudaGraphRecaptureCallback_t, cudaGraphRecaptureEligibleForUpdate, cudaGraphRecaptureError,
      cudaGraphRecaptureIneligibleForUpdate, cudaGraphRecaptureStatus, cudaStreamBeginRecaptureToGraph]
    missing: [cuda_tf32.h, cuda_tile.h]
    example: 'identifier "cudaFabricOpStatusInfo" is undefined'
    cause: "{} came with CUDA 13.3"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.3`"

  - topic: Projects and toolkits
    when: {cuda: "<13.4"}
    names: [CUcheckpointCustomStorageInfo, CUcheckpointCustomStoragePerDeviceData, CUcheckpointOperationHandle,
      CUcliqueInfo, CUcliqueType, __nv_cvt_bfloat162raw_to_ue5m3x2, __nv_cvt_bfloat16raw_to_ue5m3,
      __nv_cvt_double2_to_ue5m3x2, __nv_cvt_double_to_ue5m3, __nv_cvt_float2_to_ue5m3x2, __nv_cvt_float_to_ue5m3,
      __nv_cvt_fp4_to_bf16raw, __nv_cvt_fp4x2_to_bf162raw, __nv_cvt_fp6_to_bf16raw, __nv_cvt_fp6x2_to_bf162raw,
      __nv_cvt_fp8_to_bf16raw, __nv_cvt_fp8x2_to_bf162raw, __nv_cvt_half2raw_to_ue5m3x2, __nv_cvt_halfraw_to_ue5m3,
      __nv_cvt_ue5m3_to_bf16raw, __nv_cvt_ue5m3_to_halfraw, __nv_cvt_ue5m3x2_to_bf162raw, __nv_cvt_ue5m3x2_to_halfraw2,
      __nv_fp8_ue5m3, __nv_fp8x2_ue5m3, __nv_fp8x4_ue5m3, cuCheckpointOperationComplete, cuDeviceGetCliqueCount,
      cuDeviceGetCliqueInfo, cuDeviceGetFabricClusterUuid, cuMemGetLocationInfo,
      cudaClusterSchedulingPolicyRubinDsmemLocality, cudaDevAttrLocalityDomainCount,
      cudaDevAttrLocalityDomainMultiprocessorCount, cudaDevAttrOversizedSharedMemoryPerBlock,
      cudaDevSmResourceGroupLocalityDomainId, cudaErrorFabricNotReady, cudaErrorInsufficientLoaderVersion,
      cudaFuncAttributeSharedMemoryMode, cudaLimitPerBlockMemorySize, cudaMemGetLocationInfo,
      cudaMemLocationTypeDeviceLocalityDomain, cudaMemPoolAttrLocalityDomainId,
      cudaSharedMemoryModeAllowOversizedSharedMemory, cudaSharedMemoryModePreferOversizedSharedMemory]
    example: 'identifier "cudaMemGetLocationInfo" is undefined'
    cause: "{} came with CUDA 13.4"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.4`"

  - topic: Projects and toolkits
    when: {cuda: "<13.5"}
    names: [CUfabricCpyOperand, CUfabricCpyOperandType, CUtensorMapAllocClass, cuFabricCpyBatchAsync,
      cuTensorMapSetAllocationClass, cudaDevAttrTensorMapLargeTensorMinSize, cudaDevSmResourceGroupLocalityDomainIdAny,
      cudaDevSmResourceGroupLocalityDomainSupplementalSms, cudaGraphDebugDotFlagsMemcpyBatchNodeParams,
      cudaGraphNodeTypeExternalEngine, cudaGraphNodeTypeMemcpyBatch, cudaMemcpyBatchNodeParams]
    example: 'identifier "cudaMemcpyBatchNodeParams" is undefined'
    cause: "{} came with CUDA 13.5"
    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit 13.5`"
