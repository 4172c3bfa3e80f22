cmake_minimum_required(VERSION 3.25)
project(08_transfers LANGUAGES CXX)
include(../../common/cmake/workbook.cmake)

workbook_add_chapter()
