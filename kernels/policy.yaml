# What the corpus needs beyond the default policy, which already migrates its targets.
version: 1
defines: [FUSED_FP32_ACCUMULATION]
