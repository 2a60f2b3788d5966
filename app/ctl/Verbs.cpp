#include "app/ctl/Verb.h"

namespace redrive::ctl {

// Each is defined in its own file below verbs/.
Verbs approvalVerbs();
Verbs businessDateVerbs();
Verbs causeVerbs();
Verbs codeVerbs();
Verbs connectionVerbs();
Verbs dismissVerbs();
Verbs journalVerbs();
Verbs listVerbs();
Verbs retryVerbs();
Verbs runVerbs();
Verbs showVerbs();
Verbs statusVerbs();
Verbs sampleVerbs();
Verbs serveVerbs();
Verbs userVerbs();

Verbs allVerbs() {
    Verbs verbs;
    verbs << statusVerbs() << causeVerbs() << listVerbs() << showVerbs();
    verbs << retryVerbs() << approvalVerbs() << dismissVerbs() << runVerbs() << journalVerbs();
    verbs << businessDateVerbs() << codeVerbs() << connectionVerbs();
    verbs << serveVerbs() << sampleVerbs() << userVerbs();
    return verbs;
}

} // namespace redrive::ctl
