kernel_sources = \
	kernels/indexing.cu kernels/strided.cu kernels/blocksum.cu kernels/warpsum.cu \
	kernels/coopsum.cu kernels/partition.cu kernels/warpsum256.cu kernels/partition_naive.cu
nobase_dist_cutor_DATA += $(kernel_sources) kernels/vecadd.cu lessons/tour.cutor
