#include "app/ctl/StoreOptions.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"
#include "core/engine/sample/SampleBank.h"

namespace redrive::ctl {

namespace {

using engine::SampleOptions;

Result<Exit> makeSample(const Arguments& arguments) {
    const Result<qint64> commands = arguments.number("--commands", SampleOptions{}.commands,
                                                     SampleOptions::FewestCommands, SampleOptions::MostCommands);
    if (!commands)
        return fail(commands.error());
    const QString folder = arguments.text("--data");
    const auto showProgress = [](int percent) {
        if (hasTerminal() && percent % 10 == 0)
            printNote(QString("%1%").arg(percent));
    };
    return engine::makeSampleBank(folder, {*commands, showProgress})
        .and_then([&] { return openStoreWithAdmin({folder}); })
        .transform([&](const auto&) {
            printLine(Text::tr("Made the sample bank in %1, with %2 commands.").arg(folder, countText(*commands)));
            return Exit::Done;
        });
}

} // namespace

Verbs sampleVerbs() {
    return {{"sample",
             Text::tr("Make a store with a month of synthetic traffic that ends with a late business date"),
             {dataFolderOption(),
              {"--commands", Text::tr("How many commands (%1)").arg(countText(SampleOptions{}.commands))}},
             makeSample}};
}

} // namespace redrive::ctl
