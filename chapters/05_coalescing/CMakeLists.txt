cmake_minimum_required(VERSION 3.25)
project(05_coalescing LANGUAGES CXX)
include(../../common/cmake/workbook.cmake)

workbook_add_chapter(CUBLAS cublas_transpose.cpp:coalescing::transpose_cublas)
