libcldbg_a_SOURCES += \
	lib/verify/doctor/diagnosis.cpp lib/verify/doctor/diagnosis.hpp \
	lib/verify/doctor/survey.cpp lib/verify/doctor/survey.hpp \
	lib/verify/doctor/trial.cpp lib/verify/doctor/trial.hpp
nobase_dist_pkgdata_DATA += lib/verify/doctor/doctor.cl
