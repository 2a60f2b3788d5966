#include "app/ctl/Verb.h"

namespace redrive::ctl {

// Each is defined in its own file below verbs/.

Verbs allVerbs() {
    Verbs verbs;
    return verbs;
}

} // namespace redrive::ctl
