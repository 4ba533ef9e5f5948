__global__ void toGrey(const unsigned char *colour, unsigned char *grey,
                       int height, int width) {
    // One thread for each pixel.
}
