#include "settings/advice.h"

#include "base/suggest.h"

void advise_on_foreign_key(settings *given, span key, const char *origin)
{
    for (setting_key ours = 0; ours < KEY_COUNT; ours++)
        if (edit_distance(key, span_of(key_name(ours))) <= 1)
            notes_add(&given->warnings, "setting_misspelt", "%.*s (%s) is not a setting; did you mean %s?",
                      SPAN_ARGS(key), origin, key_name(ours));
}

void settings_explain_unused(const settings *given, const plan_config *config, key_set used, notes *warnings)
{
    for (setting_key key = 0; key < KEY_COUNT; key++)
        if (given->values[key].text && !(used & KEY_BIT(key)) && !key_is_read_on(key, config->engine))
            notes_add(warnings, "setting_unused", "%s has no effect on %s.", key_name(key),
                      engine_name(config->engine));
}
