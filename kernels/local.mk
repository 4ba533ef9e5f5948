kernel_sources = \
	kernels/indexing.cu kernels/strided.cu kernels/blocksum.cu kernels/warpsum.cu \
	kernels/coopsum.cu kernels/partition.cu kernels/warpsum256.cu kernels/partition_naive.cu \
	kernels/sum1_atomic.cu kernels/sum2_divergent.cu kernels/sum3_sequential.cu \
	kernels/sum4_strided.cu kernels/sum5_shuffle.cu kernels/sum6_vector.cu \
	kernels/transpose1_naive.cu kernels/transpose2_tiled.cu kernels/transpose3_padded.cu \
	kernels/matmul1_naive.cu kernels/matmul2_tiled.cu kernels/matmul3_registers.cu
nobase_dist_cutor_DATA += $(kernel_sources) kernels/vecadd.cu lessons/tour.cutor
