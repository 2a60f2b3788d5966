#include "app/ctl/Terminal.h"
#include "app/ctl/Verb.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <CLI/CLI.hpp>

namespace redrive::ctl {

namespace {

CLI::Option* declare(CLI::App& command, const Option& option) {
    const std::string name = option.name.toStdString();
    const std::string help = option.help.toStdString();
    if (option.kind == Option::Kind::Flag)
        return command.add_flag(name, help)->disable_flag_override();
    CLI::Option* declared = command.add_option(name, help)->type_name(name.starts_with('-') ? "VALUE" : "");
    declared->required(option.kind == Option::Kind::Required);
    if (option.kind == Option::Kind::Repeated)
        declared->take_all();
    std::vector<std::string> choices;
    for (const QString& choice : option.choices)
        choices.push_back(choice.toStdString());
    return choices.empty() ? declared : declared->check(CLI::IsMember(choices));
}

CLI::App* declare(CLI::App& program, const Verb& verb) {
    CLI::App* command = &program;
    for (const QString& word : verb.words.split(' ')) {
        command->require_subcommand(1);
        if (command != &program) {
            const std::string listed = command->get_description();
            command->description(listed + (listed.empty() ? "" : ", ") + word.toStdString());
        }
        const auto known =
            command->get_subcommands([&](CLI::App* each) { return each->get_name() == word.toStdString(); });
        command = known.empty() ? command->add_subcommand(word.toStdString()) : known.front();
    }
    command->description(verb.help.toStdString());
    for (const Option& option : verb.options)
        declare(*command, option);
    return command;
}

Arguments argumentsOf(const CLI::App& command, const Verb& verb) {
    QHash<QString, QStringList> given;
    for (const Option& option : verb.options) {
        for (const std::string& value : command.get_option(option.name.toStdString())->results())
            given[option.name] << QString::fromStdString(value);
    }
    return Arguments(given);
}

Exit exitFor(ErrorCode code) {
    switch (code) {
    case ErrorCode::InvalidInput:
    case ErrorCode::NotFound:
        return Exit::WrongUse;
    case ErrorCode::SignIn:
    case ErrorCode::SecondFactor:
    case ErrorCode::Untrusted:
    case ErrorCode::Unavailable:
        return Exit::NoServer;
    default:
        return Exit::Incomplete;
    }
}

} // namespace

Result<qint64> Arguments::number(const QString& name, qint64 otherwise, qint64 least, qint64 most) const {
    if (!has(name))
        return otherwise;
    bool valid = false;
    const qint64 value = text(name).toLongLong(&valid);
    if (valid && value >= least && value <= most)
        return value;
    return fail(ErrorCode::InvalidInput, Text::tr("%1 takes a whole number from %2 to %3, not \"%4\".")
                                             .arg(name, countText(least), countText(most), text(name)));
}

Exit runCommandLine(const Verbs& verbs, int argc, char** argv) {
    CLI::App program("Redrive: see why work failed, and retry it without paying twice.", "redrivectl");
    program.set_version_flag("--version", REDRIVE_VERSION);
    std::vector<CLI::App*> commands;
    for (const Verb& verb : verbs)
        commands.push_back(declare(program, verb));
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? Exit::Done : Exit::WrongUse;
    }
    const auto chosen = std::ranges::find_if(commands, &CLI::App::parsed);
    const Verb& verb = verbs.at(chosen - commands.begin());
    const Arguments arguments = argumentsOf(**chosen, verb);
    const Result<Exit> exit = verb.run(arguments);
    if (exit)
        return *exit;
    printNote(exit.error().message);
    if (arguments.has("--json"))
        printJson(JsonObject().add("error", exit.error().message).text());
    return exitFor(exit.error().code);
}

} // namespace redrive::ctl
