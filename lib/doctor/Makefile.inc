libcldbg_a_SOURCES += \
	lib/doctor/findings.cpp lib/doctor/findings.hpp \
	lib/doctor/survey.cpp lib/doctor/survey.hpp \
	lib/doctor/trial.cpp lib/doctor/trial.hpp
nobase_dist_pkgdata_DATA += lib/doctor/doctor.cl
