#include "orcplan/orcplan.h"

const char *orcplan_version(void)
{
    return ORCPLAN_VERSION;
}
