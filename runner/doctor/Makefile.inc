cldbg_SOURCES += runner/cli/doctor.cpp \
	runner/doctor/findings.cpp runner/doctor/findings.hpp \
	runner/doctor/survey.cpp runner/doctor/survey.hpp \
	runner/doctor/trial.cpp runner/doctor/trial.hpp
nobase_dist_pkgdata_DATA += runner/doctor/doctor.cl
