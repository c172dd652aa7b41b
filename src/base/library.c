#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>

static orcplan_status load(library *self, const char *purpose, orcplan_error *error)
{
    const char *name = self->names[0];
    void *handle = dlopen(name, RTLD_NOW);
    if (!handle)
        error_format(error, "%s is needed for %s: %s", name, purpose, dlerror());
    for (size_t i = 1; !handle && i < MAX_LIBRARY_NAMES && self->names[i]; i++)
        handle = dlopen(name = self->names[i], RTLD_NOW);
    if (!handle)
        return ORCPLAN_EIO;
    for (const library_symbol *symbol = self->symbols; symbol < self->symbols + self->count; symbol++) {
        void *address = dlsym(handle, symbol->name);
        if (!address)
            return FAIL(error, ORCPLAN_EIO, "%s is too old for %s: it has no %s", name, purpose,
                        symbol->name);
        memcpy(symbol->pointer, &address, sizeof address);
    }
    self->is_loaded = !self->start || self->start();
    return self->is_loaded ? ORCPLAN_OK : FAIL(error, ORCPLAN_EIO, "%s cannot be initialized", name);
}

orcplan_status library_load(library *self, const char *purpose, orcplan_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const orcplan_status status = self->is_loaded ? ORCPLAN_OK : load(self, purpose, error);
    pthread_mutex_unlock(&lock);
    return status;
}
