#include "app/ctl/Verb.h"
#include "app/setup/Process.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    redrive::prepareProcess("redrivectl");
    return int(redrive::ctl::runCommandLine(redrive::ctl::allVerbs(), argc, argv));
}
