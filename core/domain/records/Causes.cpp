#include "core/domain/records/Causes.h"

#include "core/domain/Text.h"

#include <QHash>

namespace redrive::records {

QString titleOfCause(const QString& code) {
    static const QHash<QString, QString> titles{{cause::MissingValue, Text::tr("A value is missing")},
                                                {cause::BadNumber, Text::tr("Not a number")},
                                                {cause::AmbiguousNumber, Text::tr("A number can be read in two ways")},
                                                {cause::BadDate, Text::tr("Not a date")},
                                                {cause::AmbiguousDate, Text::tr("A date can be read in two ways")},
                                                {cause::Encoding, Text::tr("Bytes do not fit the encoding")},
                                                {cause::TooFewFields, Text::tr("Too few fields")},
                                                {cause::TooManyFields, Text::tr("Too many fields")},
                                                {cause::Quoting, Text::tr("A quote is not closed")},
                                                {cause::NotJson, Text::tr("Not a JSON object")},
                                                {cause::TooLong, Text::tr("The record is too long")},
                                                {cause::Duplicate, Text::tr("The file was delivered twice")},
                                                {cause::TooLarge, Text::tr("The file is too large")},
                                                {cause::NoHeader, Text::tr("The file's header does not fit")},
                                                {cause::BadRecords, Text::tr("The file has bad records")},
                                                {cause::Unreadable, Text::tr("The file could not be read")}};
    return titles.value(code, code);
}

} // namespace redrive::records
