#include "core/domain/Diagnosis.h"

#include "core/domain/Text.h"

namespace redrive {

namespace {

struct DiagnosisWords {
    QString name;
    QString title;
    QString advice;
};

/// In the order of the enum.
const std::vector<DiagnosisWords>& diagnosisWords() {
    static const std::vector<DiagnosisWords> words{
        {"broker-unreachable", Text::tr("Kafka cannot be reached"),
         Text::tr("Check the brokers, the network and the [kafka] settings. Replies that are on the broker are read "
                  "as soon as it is back.")},
        {"topic-missing", Text::tr("A Kafka topic is missing"),
         Text::tr("Create the topic, or correct its name in the step. Redrive never creates topics.")},
        {"group-strategy-mismatch", Text::tr("The consumer group uses another assignment strategy"),
         Text::tr("Give Redrive a group of its own, or set assignment_strategy in [kafka] to the one that the group "
                  "uses. The replies are then read, and nothing has to be sent again.")},
        {"responder-down", Text::tr("Nobody has taken the request"),
         Text::tr("Start the responder. The request is still waiting for it, and its reply will close the case; "
                  "sending it again would queue it twice.")},
        {"id-mismatch", Text::tr("A reply came under another id"),
         Text::tr("Compare the reply with the request, and match them by hand if they belong together. Have the "
                  "responder return the correlation id unchanged.")},
        {"unreadable-reply", Text::tr("The reply could not be read"),
         Text::tr("Read the reply in the history. Continue if the work was done, and retry if it was not. Ask the "
                  "responder's owner why its format changed.")},
        {"no-reply", Text::tr("No reply came"),
         Text::tr("The work may have been done: look for the correlation id at the responder. Continue if it was, "
                  "and retry if it was not. A late reply still closes the case.")}};
    return words;
}

} // namespace

QString nameOf(Diagnosis diagnosis) {
    return diagnosisWords().at(size_t(diagnosis)).name;
}

std::optional<Diagnosis> diagnosisNamed(const QString& name) {
    const std::vector<DiagnosisWords>& words = diagnosisWords();
    const auto found = std::ranges::find(words, name, &DiagnosisWords::name);
    return found == words.end() ? std::nullopt : std::optional(Diagnosis(found - words.begin()));
}

QString titleOf(Diagnosis diagnosis) {
    return diagnosisWords().at(size_t(diagnosis)).title;
}

QString adviceOn(Diagnosis diagnosis) {
    return diagnosisWords().at(size_t(diagnosis)).advice;
}

} // namespace redrive
