cmake_minimum_required(VERSION 3.25)
project(01_device_query LANGUAGES CXX)
include(../../common/cmake/workbook.cmake)

workbook_add_chapter()
