# SPDX-License-Identifier: MIT
# A C# program with recursion, threads and exceptions gets exact counts under the real runtime.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need dotnet
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_HOME=$PWD DOTNET_EnableDiagnostics_IPC=0 \
	DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
cat >app.csproj <<END
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <OutputType>Exe</OutputType> <TargetFramework>net$(dotnet --version | cut -d. -f1).0</TargetFramework>
  <UseAppHost>false</UseAppHost> <NuGetAudit>false</NuGetAudit>
  <InvariantGlobalization>true</InvariantGlobalization>
</PropertyGroup></Project>
END
cat >app.cs <<'END'
using System;
using System.Threading;
namespace Shop.Core {
class Till {
	class Drawer { public static double Öffne(double x) => x * 1.5; }
	static int Fib(int n) => n < 2 ? n : Fib(n - 1) + Fib(n - 2);
	static int Down(int n, int sum) { if (n == 0) return sum; return Down(n - 1, sum + n); }
	static void Fail() => throw new InvalidOperationException();
	static void Pass() { try { Fail(); } finally { Tidy(); } }
	static void Tidy() { try { Fail(); } catch (Exception) {} }
	static void Work() { double x = 0; for (int i = 0; i < 100000; i++) x += Drawer.Öffne(i); Console.WriteLine(x); }
	static void After() {}
	static void Main() {
		var threads = new Thread[4];
		for (int i = 0; i < 4; i++) (threads[i] = new Thread(Work)).Start();
		foreach (var thread in threads) thread.Join();
		After();
		for (int i = 0; i < 50; i++) try { Pass(); } catch (InvalidOperationException) {}
		After();
		Console.WriteLine(Fib(20) + Down(1000, 0));
	}
}}
END
cat >depth.c <<'END'
#include <hotorder.h>
#include <stdio.h>
#include <string.h>
static void *map(void *context, hotorder_id id, int *hook)
{
	const char *name = "";
	hotorder_function_name(id, &name, NULL);
	*hook = !strcmp(name, "Shop.Core.Till.After");
	return NULL;
}
static void enter(void *c, hotorder_id id, void *d, void *f, void *a) { fprintf(stderr, "depth %zu\n", hotorder_depth()); }
const struct hotorder_client hotorder_plugin = { sizeof(hotorder_plugin), HOTORDER_EVENT_ENTER, .map_function = map, .enter = enter };
END
dotnet build -c Release -o bin --disable-build-servers
link_with_runtime gcc -shared -fPIC depth.c -o depth.so
dotnet bin/app.dll >expected

for tiered in 1 0; do
	DOTNET_TieredCompilation=$tiered hotorder record --dotnet -- dotnet bin/app.dll | cmp - expected
	equal "$(counts --module app.dll | sed 's/Shop\.Core\.Till\.//g')" \
		'After=2 Down=1001 Drawer.Öffne=400000 Fail=100 Fib=21891 Main=1 Pass=50 Tidy=50 Work=4'
done
contains hotorder.data/calls.log '^Shop.Core.Till.Fib : call count = 21891$'
contains hotorder.data/calls.log '^System.Console.WriteLine : '
lacks hotorder.data/calls.log '^unknown : '
equal "$(ls hotorder.data)" $'calls.log\nprofile\nraw'

# The frames that exceptions pass through are closed.
exits 0 hotorder record --dotnet --plugin depth.so -- dotnet bin/app.dll
equal "$(grep ^depth err | xargs)" 'depth 2 depth 2'

hotorder record --dotnet --log -- dotnet bin/app.dll | cmp - expected
equal "$(hotorder log --function '*.After' | grep -v '^#' | cut -d, -f1 | uniq -c | tr -s ' ')" ' 2 Shop.Core.Till.After'
equal "$(hotorder log --module app.dll | grep -c id=)" "$(query 'map(.calls) | add' --module app.dll)"
equal "$(field Shop.Core.Till.Fail 'callers | map(.calls) | join(" ")')" '50 50'
