#!/usr/bin/env bash
# Builds or packs a C# project offline, with warnings as errors and nothing written beside it.
#   dotnet.sh DOTNET build|pack PROJECT FEED WORK_FOLDER OUTPUT_FOLDER [MSBUILD_FLAG...]
set -euo pipefail
dotnet=$1 verb=$2 project=$3 feed=$4 work=$5 output=$6
rm -rf "$work" # NuGet would keep using an older build of the same version
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_HOME=$work NUGET_PACKAGES=$work/packages
mkdir -p "$work"
"$dotnet" "$verb" "$project" --configuration Release --source "$feed" --artifacts-path "$work" \
  --output "$output" --verbosity quiet --disable-build-servers -warnaserror -clp:NoSummary \
  -p:NuGetAudit=false -p:UseAppHost=false "${@:7}"
