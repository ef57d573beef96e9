# OpenCV, with which many old CUDA projects read and show their images.
version: 1

cures:
  - name: opencv-path
    summary: "OpenCV's headers, which release 4 moved to `include/opencv4`"
    when: {language: c++}
    guess: true
    missing: ["opencv2/*"]
    example: "fatal error: opencv2/core/core.hpp: No such file or directory"
    note: "OpenCV 4 moved {} to include/opencv4; searching there"
    host_flags: [-idirafter/usr/local/include/opencv4, -idirafter/usr/include/opencv4]
    port: |
      - CPPFLAGS = $(shell pkg-config --cflags opencv)
      + CPPFLAGS = $(shell pkg-config --cflags opencv4)

  - name: opencv-names
    summary: "`CV_BGR2GRAY`, `CV_LOAD_IMAGE_COLOR`, `opencv/cv.h` and other names of OpenCV 2 that release 4 keeps apart"
    when: {language: c++}
    names: ["CV_*", "IPL_*", IplImage, "[Cc]vMat", "[Cc]vPoint*", "[Cc]vRect", "[Cc]vScalar*", "[Cc]vSize", "cv*Window",
            "cv*Windows", cvWaitKey]
    missing: [opencv/cv.h, opencv/cv.hpp, opencv/cxcore.h, opencv/highgui.h]
    example: 'identifier "CV_RGB2GRAY" is undefined'
    note: "OpenCV 4 no longer brings {}; including its headers for old code"
    after:
      legacy_opencv_calib3d.h: [opencv2/calib3d.hpp]
      legacy_opencv_highgui.h: [opencv2/highgui.hpp]
      legacy_opencv_imgcodecs.h: [opencv2/imgcodecs.hpp]
      legacy_opencv_imgproc.h: [opencv2/imgproc.hpp]
      legacy_opencv_videoio.h: [opencv2/videoio.hpp]
    port: |
      - cv::cvtColor(cv::imread(name, CV_LOAD_IMAGE_COLOR), grey, CV_BGR2GRAY);
      + cv::cvtColor(cv::imread(name, cv::IMREAD_COLOR), grey, cv::COLOR_BGR2GRAY);

  - name: opencv-libraries
    summary: "A link that asked `pkg-config` for `opencv`, which is now `opencv4`"
    guess: true
    per_file: true
    messages: ["undefined reference to 'cv::", "undefined symbol: cv::"]
    example: "undefined reference to `cv::Mat::Mat()'"
    note: "the link lacks a part of OpenCV; adding its basic libraries"
    add_libraries: [opencv_highgui, opencv_videoio, opencv_imgcodecs, opencv_imgproc, opencv_core]
    port: |
      - LDLIBS = $(shell pkg-config --libs opencv)
      + LDLIBS = $(shell pkg-config --libs opencv4)

advice:
  - topic: Removed for good
    names: [cvLoadImage, cvLoadImageM, cvSaveImage, "cvCaptureFrom*", "cvCreate*Capture", cvCreateVideoWriter]
    missing: ["opencv2/gpu/*", "opencv2/nonfree/*", "opencv2/contrib/*", "opencv2/legacy/*"]
    example: "'cvLoadImage' was not declared in this scope"
    cause: "OpenCV no longer has {}"
    step: "call its C++ interface, such as `cv::imread`, or build with the OpenCV that the project was written for"
