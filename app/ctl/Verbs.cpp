#include "app/ctl/Verb.h"

namespace redrive::ctl {

// Each is defined in its own file below verbs/.
Verbs approvalVerbs();
Verbs assignVerbs();
Verbs backupVerbs();
Verbs businessDateVerbs();
Verbs causeVerbs();
Verbs chartVerbs();
Verbs codeVerbs();
Verbs connectionVerbs();
Verbs dismissVerbs();
Verbs doctorVerbs();
Verbs exportVerbs();
Verbs fileVerbs();
Verbs handoverVerbs();
Verbs instructionJobVerbs();
Verbs instructionVerbs();
Verbs journalVerbs();
Verbs listVerbs();
Verbs noteVerbs();
Verbs overviewVerbs();
Verbs policyVerbs();
Verbs resolveVerbs();
Verbs repairVerbs();
Verbs retryVerbs();
Verbs runVerbs();
Verbs showVerbs();
Verbs statusVerbs();
Verbs sampleVerbs();
Verbs serveVerbs();
Verbs teamVerbs();
Verbs userVerbs();
Verbs viewVerbs();

Verbs allVerbs() {
    Verbs verbs;
    verbs << statusVerbs() << causeVerbs() << listVerbs() << showVerbs();
    verbs << retryVerbs() << resolveVerbs() << approvalVerbs() << dismissVerbs() << runVerbs() << journalVerbs();
    verbs << repairVerbs() << fileVerbs();
    verbs << overviewVerbs() << chartVerbs() << exportVerbs();
    verbs << assignVerbs() << noteVerbs() << viewVerbs() << handoverVerbs();
    verbs << businessDateVerbs() << codeVerbs() << policyVerbs() << connectionVerbs();
    verbs << doctorVerbs();
    verbs << serveVerbs() << sampleVerbs() << userVerbs() << backupVerbs() << teamVerbs();
    verbs << instructionJobVerbs() << instructionVerbs();
    return verbs;
}

} // namespace redrive::ctl
