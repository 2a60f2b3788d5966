#include "app/ctl/Verb.h"

namespace redrive::ctl {

// Each is defined in its own file below verbs/.
Verbs sampleVerbs();
Verbs serveVerbs();
Verbs userVerbs();

Verbs allVerbs() {
    Verbs verbs;
    verbs << serveVerbs() << sampleVerbs() << userVerbs();
    return verbs;
}

} // namespace redrive::ctl
